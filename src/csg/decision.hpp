#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "csg/expression.hpp"
#include "types.h"

namespace kerf {

/// An expression over few halfspaces, as a truth table. It exposes what the terms hide: a cutter that is flush with a
/// face leaves "inside and not inside", which is never.
struct TruthTable {
  static constexpr int kMaxInputs = 6;

  std::array<std::uint32_t, kMaxInputs> inputs{};  ///< Halfspaces, the cheapest to test first.
  int input_count = 0;
  std::uint64_t values = 0;  ///< Bit n is the result where bit i of n says that input i is inside.

  /// None if the expression has too many halfspaces.
  static std::optional<TruthTable> of(const Solid& solid, const Expression& expression);

  [[nodiscard]] bool depends_on(std::uint32_t halfspace) const;
};

/// Appends a decision program that finds the expression's material at a point. It starts at the last step.
void compile_decision(const Solid& solid, const Expression& expression, const std::optional<TruthTable>& table,
                      std::vector<gpu::DecisionStep>& steps);

}  // namespace kerf
