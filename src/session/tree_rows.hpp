#pragma once

#include <set>

#include "scene/tree.hpp"

namespace kerf {

struct Row {
  NodePath path;
  const Node* node;
  int depth;
  std::string modules;  ///< The OpenSCAD modules around the node that have no row of their own, each followed by " > ".
};

/// A tree flattened into rows, with the children of expanded nodes only.
///
/// OpenSCAD wraps a node in another for each transform or color; those get no row.
std::vector<Row> rows_of(const Node& tree, const std::set<NodePath>& open);

/// Such as "cylinder r 2, h 10", or the node's name.
std::string label_of(const Node& node);

/// With those modules, or else that of its node.
std::string label_of(const Row& row);

}  // namespace kerf
