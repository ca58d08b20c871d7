#pragma once

#include "scene/node.hpp"

namespace kerf {

/// The tree as what is checked and exported: at time 0, and with an inside for each mesh. Those that have none are left
/// out. That, and each repair, gets a warning. Shared nodes stay shared.
NodePtr make_solid_tree(const NodePtr& tree, std::vector<std::string>& warnings);

}  // namespace kerf
