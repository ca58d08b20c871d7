// The cells of the k-d tree of arrangement.hpp.
#pragma once

#include <optional>

#include "solid/expression.hpp"
#include "solid/predicates.hpp"

namespace kerf::solid {

/// The operands' triangles in general position. The coordinates of their vertices are even, and those of cells odd.
struct GridMesh {
  const IndexedMesh& original;
  glm::dvec3 center{0};  ///< Where the grid's origin is.
  double step = 1;
  std::vector<GridPoint> points;

  [[nodiscard, gnu::always_inline]] GridPlane plane_of(std::uint32_t triangle) const {
    const auto& corners = original.triangles[triangle];
    return {points[corners.x], points[corners.y], points[corners.z]};
  }
};

/// In steps of the grid. It is above the rounding error of any bounds.
constexpr double kBoxMargin = 8;

[[gnu::always_inline]] inline bool may_meet(const GridPlane& plane, const Bounds& box) {
  const auto offset = box.center() - *plane.points[0];
  const auto half = box.size() / 2.0 + kBoxMargin;
  return std::abs(glm::dot(plane.normal, offset)) <=
         glm::dot(absolute(plane.normal), half) + glm::dot(plane.normal_error, absolute(offset) + half);
}

/// A triangle that may pass through a cell.
struct Fragment {
  Bounds box;  ///< Around the part that is in the cell.
  std::uint32_t triangle;
};

struct Cell {
  Bounds box;  ///< Its low corner is the reference point of the winding numbers.
  /// Pruned to the cell, in which most meshes are simply there or not. It is empty if the result has no surface there.
  std::vector<Term> terms;
  std::vector<Fragment> fragments;

  [[nodiscard]] bool contains(const GridPoint& point) const {
    return max_component(glm::max(box.low - point, point - box.high)) < 0;
  }
  /// How many pairs of triangles might cross.
  [[nodiscard]] double pair_count() const;
};

struct Split {
  int axis;
  double position;
};

Cell make_root_cell(const GridMesh& mesh, const std::vector<Term>& terms);

/// None if the cell is too small to be split.
std::optional<Split> choose_split(const Cell& cell);

Cell make_half(const GridMesh& mesh, const Cell& cell, const Split& split, bool is_upper);

}  // namespace kerf::solid
