#pragma once

#include "scene/node.hpp"

namespace kerf {

/// Like `subject_bounds`, but it leaves out most of what booleans take away. The tree must have no spins.
Bounds extent_of(const Node& tree);

}  // namespace kerf
