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

/// Splits space until few surfaces pass through each piece, and keeps the pieces that the solid's surface does.
Cells split_into_cells(const Solid& solid, const std::stop_token& stop);

}  // namespace kerf
