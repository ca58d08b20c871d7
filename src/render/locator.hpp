#pragma once

#include <optional>

#include "render/device_scene.hpp"

namespace kerf {

/// Finds the translucent objects that a point is inside. Its kernel is built only once a point comes near one.
class Locator {
 public:
  explicit Locator(Device device) : device_(std::move(device)) {}

  /// The layers around the start of a ray, as `kernels/interior.cl` orders them.
  glm::uvec4 interior_at(const glm::dvec3& point, const glm::dvec3& direction, const DeviceScene& scene, Queue& queue,
                         const Event& after);

 private:
  Device device_;
  Features features_ = 0;
  std::optional<Kernel> locate_;
};

}  // namespace kerf
