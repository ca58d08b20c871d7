// What the window shows of an OpenSCAD model besides its parameters.
#pragma once

#include "viewer/context.hpp"

namespace kerf::viewer {

/// The calls that made the selection. A click opens the editor.
void draw_source_section(const ViewerContext& context);
/// `$preview` and `$t`.
void draw_model_section(const ViewerContext& context);

/// The echoes and warnings of the latest load, at the bottom of the window. Returns its height in lines.
float draw_console(Workspace& workspace);

}  // namespace kerf::viewer
