#pragma once

#include <glm/glm.hpp>
#include <stop_token>
#include <vector>

#include "scene/node.hpp"

namespace kerf::scad {

/// Between two lines along X.
struct Trapezoid {
  struct Line {
    double y, left, right;
  };
  Line bottom, top;
};

/// A tree of booleans over outlines.
struct Figure {
  std::vector<Outline> outlines;  ///< Filled by the even-odd rule. They may cross themselves and each other.
  CsgOp combine = CsgOp::unite;
  std::vector<Figure> parts;
};

/// Trapezoidal decomposition of a figure, by a sweep line.
std::vector<Trapezoid> trapezoids_of(const Figure& figure, const std::stop_token& stop);

/// The outlines of a sheet whose parent is at `transform`.
Figure figure_of(const Node& sheet, const glm::dmat4& transform);

}  // namespace kerf::scad
