// Meshes, solids and rays are floats on the device. Those that lie far away, as in map coordinates, are measured from a
// local origin, which a transform adds in doubles.
#pragma once

#include "scene/bounds.hpp"

namespace kerf {

/// Whether the bounds are within so many times their size of the point. 32 times costs a float five of its 24 bits.
inline bool is_within_sizes_of(const Bounds& bounds, const glm::dvec3& point, double sizes = 32) {
  return bounds.empty() || max_component(glm::abs(bounds.center() - point)) <= sizes * max_component(bounds.size());
}

/// Zero, unless the bounds are far from it. It is a multiple of a power of two near their size, so subtracting it
/// rounds no number that a float could hold.
inline glm::dvec3 choose_local_origin(const Bounds& bounds) {
  if (!bounds.finite() || is_within_sizes_of(bounds, glm::dvec3(0))) return glm::dvec3(0);
  const double size = max_component(bounds.size());
  if (!(size > 0)) return bounds.center();
  const double step = std::exp2(std::ceil(std::log2(size)) + 1);
  return glm::trunc(bounds.center() / step) * step;
}

}  // namespace kerf
