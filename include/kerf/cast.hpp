#pragma once

#include <array>
#include <cstddef>
#include <limits>
#include <span>
#include <vector>

#include "kerf/device.hpp"
#include "kerf/scene.hpp"

namespace kerf {

/// In the file's own coordinates. `direction` has length 1.
struct Ray {
  std::array<float, 3> origin{};
  float tmin = 0;
  std::array<float, 3> direction{};
  float tmax = std::numeric_limits<float>::infinity();
};

struct CastOptions {
  int repeats = 1;  ///< How often to cast the same rays, for a steadier rate.
  double time = 0;  ///< The scene's clock, in seconds.
  DeviceOptions device;
  bool sorts = true;  ///< Scattered rays are sorted first. Without that they are traced as a frame meets them.
};

struct CastResult {
  std::vector<float> distances;    ///< To each ray's first surface, from outside or inside; infinity for a miss.
  double build_ms = 0;             ///< Building the acceleration structures.
  std::size_t geometry_bytes = 0;  ///< Of those structures and the geometry, on the device.
  double mrays_per_second = 0;     ///< The median of the repeats, from profiling events.
};

/// Opens the device and builds the scene for this one call; a `RayCaster` keeps them. Throws `Error`.
CastResult cast(const Scene& scene, std::span<const Ray> rays, const CastOptions& options = {});

}  // namespace kerf
