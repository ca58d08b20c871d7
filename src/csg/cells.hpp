#pragma once

#include <cstdint>
#include <vector>

#include "bvh/builder.hpp"
#include "csg/expression.hpp"
#include "types.h"

namespace kerf {

/// Boxes that together cover a solid's surface, each with the decision program that holds within it.
struct Cells {
  struct Cell {
    FloatBox box;
    float tolerance;  ///< Zero unless two of its surfaces may be flush.
    std::uint32_t first_step;
  };
  std::vector<Cell> cells;
  std::vector<gpu::DecisionStep> steps;
};

/// Spatial subdivision with tree pruning: splits space until few surfaces cross each cell, and keeps the cells that the
/// solid's surface crosses. Of the faces of its polyhedra, only the `undecided` parts need a cell.
Cells split_into_cells(const Solid& solid, std::span<const Bounds> undecided, const std::stop_token& stop);

}  // namespace kerf
