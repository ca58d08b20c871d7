#pragma once

#include <cstdint>
#include <glm/glm.hpp>
#include <vector>

#include "scene/node.hpp"
#include "types.h"

namespace kerf {

/// Where something is: at `matrix` within a motion, or simply there if it has none.
struct InstanceTransform {
  glm::dmat4 matrix{1};
  std::uint32_t motion = NO_INDEX;

  [[nodiscard]] bool moves() const { return motion != NO_INDEX; }
  [[nodiscard]] InstanceTransform operator*(const glm::dmat4& inner) const { return {matrix * inner, motion}; }
};

/// The spins of a scene, each inside the one above it.
class Motions {
 public:
  /// The placement of a node whose parent is at `parent`.
  InstanceTransform enter(const InstanceTransform& parent, const Node& node);

  /// Encloses `bounds`, so placed, at all times.
  [[nodiscard]] Bounds sweep(const Bounds& bounds, const InstanceTransform& placement) const;

  /// The whole transform, before anything has turned.
  [[nodiscard]] glm::dmat4 at_start(const InstanceTransform& placement) const;

  /// Whether lengths in all directions are scaled alike, at all times; if so, by how much.
  [[nodiscard]] std::optional<double> uniform_scale(const InstanceTransform& placement) const;

  [[nodiscard]] std::vector<gpu::Motion> for_device() const;

 private:
  struct Motion {
    InstanceTransform outward;
    Spin spin;
  };
  std::vector<Motion> motions_;
};

/// The frame that undoes `transform`.
gpu::LocalFrame local_frame_of(const glm::dmat4& transform);

gpu::AnimatedTransform animated_transform(const InstanceTransform& placement, std::uint32_t target);

}  // namespace kerf
