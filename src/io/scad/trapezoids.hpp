// 2D shapes. Each is stored as a sheet: its extrusion from z = 0 to z = 1.
#pragma once

#include <glm/glm.hpp>
#include <stop_token>
#include <vector>

#include "scene/node.hpp"

namespace kerf::scad {

using Outline = std::vector<glm::dvec2>;

/// A tree of booleans over outlines.
struct Figure {
  std::vector<Outline> outlines;  ///< Filled by the even-odd rule. They may cross themselves and each other.
  CsgOp combine = CsgOp::unite;
  std::vector<Figure> parts;
};

/// Trapezoidal decomposition of a figure, by a sweep line.
std::vector<Trapezoid> trapezoids_of(const Figure& figure, const std::stop_token& stop);

/// The union of the outlines' trapezoids.
NodePtr sheet_of(const std::vector<Outline>& outlines, const std::stop_token& stop);

/// The outlines of a sheet whose parent is at `transform`.
Figure figure_of(const Node& sheet, const glm::dmat4& transform);

}  // namespace kerf::scad
