#pragma once

#include "scene/node.hpp"

namespace kerf::modeling {

/// Solids whose union is the given one, and in which no boolean is far larger than its own details. The tolerance of a
/// mesh follows its size, so a huge block with a small cavity would lose that.
std::vector<NodePtr> separate_scales(const Node& solid);

}  // namespace kerf::modeling
