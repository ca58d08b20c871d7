#pragma once

#include <set>

#include "scene/tree.hpp"

namespace kerf {

struct Row {
  NodePath path;
  const Node* node;
  int depth;
};

/// A tree as a list, with the children of the nodes that are open. It takes no time for those of the others.
/// A model wraps its nodes in one of their own for each transform or color; those get no row.
std::vector<Row> rows_of(const Node& tree, const std::set<NodePath>& open);

/// Such as "cylinder r 2, h 10", or the node's name.
std::string label_of(const Node& node);

}  // namespace kerf
