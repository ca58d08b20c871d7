#pragma once

#include "scene/node.hpp"

namespace kerf {

/// Disjoint solids whose union is the given one. There is only one, unless some members of a union are tiny beside the
/// distances between them: the tolerance of one mesh for all would swallow those.
std::vector<Node> separate_distant_bodies(const Node& solid);

}  // namespace kerf
