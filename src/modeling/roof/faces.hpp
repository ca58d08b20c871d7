#pragma once

#include <cstdint>

#include "modeling/shapes.hpp"

namespace kerf::modeling {

/// The slopes of a roof.
struct RoofFaces {
  Points nodes;                                   ///< The first are the corners of the region, in their order.
  std::vector<std::vector<std::uint32_t>> faces;  ///< Counter-clockwise from above.
};

/// A corner of a region, by its place among all the corners.
struct RoofCorner {
  glm::dvec2 point;
  std::uint32_t previous, next;
};

}  // namespace kerf::modeling
