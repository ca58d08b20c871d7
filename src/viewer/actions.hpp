// What the commands do that takes more than a line.
#pragma once

#include "viewer/context.hpp"

namespace kerf::viewer {

void undo(const ViewerContext& context);
void redo(const ViewerContext& context);

/// Moves the camera back until all that is not hidden shows.
void frame_all(const ViewerContext& context);
void look_from(Side side, const ViewerContext& context);

void hide_selection(const ViewerContext& context);
void isolate_selection(const ViewerContext& context);
void show_all(const ViewerContext& context);
void toggle_section(const ViewerContext& context);
/// By a fiftieth of the subject, deeper or back out.
void move_section(int steps, const ViewerContext& context);
void toggle_measuring(const ViewerContext& context);
void next_device(const ViewerContext& context);

/// Ends the one thing that Esc is most likely meant for.
void escape(const ViewerContext& context);

}  // namespace kerf::viewer
