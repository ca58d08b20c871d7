#pragma once

#include <stop_token>

#include "scene/node.hpp"

namespace kerf::modeling {

/// Of two solids, which are operands as operands.hpp has them. If one is empty, the sum is the other.
NodePtr minkowski_sum(const NodePtr& a, const NodePtr& b, const std::stop_token& stop);

}  // namespace kerf::modeling
