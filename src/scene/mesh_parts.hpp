#pragma once

#include "scene/node.hpp"

namespace kerf {

/// Files split a surface wherever its material changes. If `model` is a group of placed meshes and some are open, this
/// is one mesh of them all, with their materials. Otherwise it is `model`.
NodePtr with_parts_joined(const NodePtr& model);

}  // namespace kerf
