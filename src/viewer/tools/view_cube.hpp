#pragma once

#include "viewer/context.hpp"

namespace kerf::viewer {

/// At the top right of the picture. A click on a face looks from that side, and one near an edge or a corner from
/// there.
void draw_view_cube(const ViewerContext& context);

}  // namespace kerf::viewer
