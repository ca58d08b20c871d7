#pragma once

#include "device/program_store.hpp"
#include "render/device_scene.hpp"

namespace kerf {

/// Point and ray queries on the device. Each waits for its answer.
struct Picker {
  ProgramStore& programs;
  Features features;  ///< Including the scene's.
  const DeviceScene& scene;
  Queue& queue;
  Event after;

  /// The volume stack at a ray's origin; see `kernels/shading/volume_stack.cl`.
  glm::uvec4 volumes_at(const glm::dvec3& point, const glm::dvec3& direction);

  /// The distance to the first hit, or infinity.
  float distance_along(const glm::dvec3& origin, const glm::dvec3& direction, double eye_height);
};

}  // namespace kerf
