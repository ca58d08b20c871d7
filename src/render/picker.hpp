#pragma once

#include <optional>

#include "render/device_scene.hpp"

namespace kerf {

/// Asks the device about single points and rays. Each kernel is built only once it is needed.
class Picker {
 public:
  explicit Picker(Device device) : device_(std::move(device)) {}

  /// The layers around the start of a ray, as `kernels/shading/volume_stack.cl` orders them.
  glm::uvec4 volumes_at(const glm::dvec3& point, const glm::dvec3& direction, const DeviceScene& scene, Queue& queue,
                        const Event& after);

  /// To the first surface, or infinity. `features` must include the scene's.
  float distance_along(const glm::dvec3& origin, const glm::dvec3& direction, double eye_height, Features features,
                       const DeviceScene& scene, Queue& queue, const Event& after);

 private:
  Device device_;
  Features features_ = 0, cast_features_ = 0;
  std::optional<Kernel> locate_, cast_;
};

}  // namespace kerf
