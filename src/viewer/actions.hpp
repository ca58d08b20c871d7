// What the commands do that takes more than a line.
#pragma once

#include "viewer/context.hpp"

namespace kerf::viewer {

void undo(const Desk& desk);
void redo(const Desk& desk);

/// Moves the camera back until all that is not hidden shows.
void frame_all(const Desk& desk);
void look_from(Side side, const Desk& desk);

void hide_selection(const Desk& desk);
void isolate_selection(const Desk& desk);
void show_all(const Desk& desk);
void toggle_section(const Desk& desk);
/// By a fiftieth of the subject, deeper or back out.
void move_section(int steps, const Desk& desk);
void toggle_measuring(const Desk& desk);
void next_device(const Desk& desk);

/// Ends the one thing that Esc is most likely meant for.
void back_out(const Desk& desk);

}  // namespace kerf::viewer
