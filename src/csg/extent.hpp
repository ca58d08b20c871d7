#pragma once

#include <stop_token>

#include "scene/node.hpp"

namespace kerf {

/// Like `finite_bounds`, but it leaves out most of what booleans take away.
Bounds tight_bounds(const Node& tree, const std::stop_token& stop = {});

}  // namespace kerf
