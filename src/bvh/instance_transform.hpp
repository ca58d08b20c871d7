#pragma once

#include <cstdint>
#include <glm/glm.hpp>
#include <vector>

#include "scene/node.hpp"
#include "types.h"

namespace kerf {

/// An instance's transform: `matrix`, inside an animated rotation if it has one.
struct InstanceTransform {
  glm::dmat4 matrix{1};
  std::uint32_t motion = NO_INDEX;

  [[nodiscard]] bool moves() const { return motion != NO_INDEX; }
  [[nodiscard]] InstanceTransform operator*(const glm::dmat4& inner) const { return {matrix * inner, motion}; }
};

/// The animated rotations of a scene. Each is relative to its parent.
class Motions {
 public:
  /// The transform of a child of `parent`.
  InstanceTransform enter(const InstanceTransform& parent, const Node& node);

  /// The swept bounds: they enclose the transformed `bounds` at all times.
  [[nodiscard]] Bounds sweep(const Bounds& bounds, const InstanceTransform& instance) const;

  /// The object-to-world matrix at time zero.
  [[nodiscard]] glm::dmat4 at_start(const InstanceTransform& instance) const;

  /// The scale factor, if the transform scales uniformly at all times.
  [[nodiscard]] std::optional<double> uniform_scale(const InstanceTransform& instance) const;

  [[nodiscard]] std::vector<gpu::Motion> for_device() const;

 private:
  struct Motion {
    InstanceTransform outward;
    Spin spin;
  };
  std::vector<Motion> motions_;
};

/// The inverse of `transform`, as the kernels store it.
gpu::LocalFrame local_frame_of(const glm::dmat4& transform);

gpu::AnimatedTransform animated_transform(const InstanceTransform& instance, std::uint32_t target);

}  // namespace kerf
