#pragma once

#include <optional>

#include "render/device_scene.hpp"

namespace kerf {

/// Point and ray queries on the device. Each kernel is built on first use.
class Picker {
 public:
  explicit Picker(Device device) : device_(std::move(device)) {}

  /// The volume stack at a ray's origin; see `kernels/shading/volume_stack.cl`.
  glm::uvec4 volumes_at(const glm::dvec3& point, const glm::dvec3& direction, const DeviceScene& scene, Queue& queue,
                        const Event& after);

  /// The distance to the first hit, or infinity. `features` must include the scene's.
  float distance_along(const glm::dvec3& origin, const glm::dvec3& direction, double eye_height, Features features,
                       const DeviceScene& scene, Queue& queue, const Event& after);

 private:
  Device device_;
  Features features_ = 0, cast_features_ = 0;
  std::optional<Kernel> locate_, cast_;
};

}  // namespace kerf
