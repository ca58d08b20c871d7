// What the window shows of an OpenSCAD model besides its parameters.
#pragma once

#include "viewer/context.hpp"

namespace kerf::viewer {

/// The calls that made the selection, those in the model's own file first. A click opens the editor.
void draw_source_section(const ViewerContext& context);
/// `$preview` and `$t`.
void draw_model_section(const ViewerContext& context);

}  // namespace kerf::viewer
