// Polygons as triangles and as convex parts.
#pragma once

#include <array>
#include <stop_token>

#include "modeling/shapes.hpp"

namespace kerf::modeling {

/// A region of the plane. Its triangles run counter-clockwise, and it lies to the left of each edge of its boundary.
struct Tessellation {
  std::vector<std::array<glm::dvec2, 3>> triangles;
  std::vector<std::array<glm::dvec2, 2>> boundary;
};

/// Throws past `limits::kCrossings`.
void require_few_crossings(const std::vector<Outline>& outlines, const std::stop_token& stop);

/// Fills outlines by the even-odd rule. They may cross themselves and each other.
Tessellation tessellate(const std::vector<Outline>& outlines, const std::stop_token& stop);

std::vector<Outline> convex_parts(const Region& region, const std::stop_token& stop);

}  // namespace kerf::modeling
