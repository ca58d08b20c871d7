// The parts of the control panel that adjust a node.
#pragma once

#include "viewer/context.hpp"

namespace kerf::viewer {

/// The size, position and material of the selection or, in a scene of one object, of that object.
void draw_node_section(const ViewerContext& context);

}  // namespace kerf::viewer
