// The longer implementations of the window's commands.
#pragma once

#include "viewer/context.hpp"

namespace kerf::viewer {

void undo(const ViewerContext& context);
void redo(const ViewerContext& context);

/// Moves the camera so that everything visible is in view.
void frame_all(const ViewerContext& context);
void look_from(Side side, const ViewerContext& context);

void hide_selection(const ViewerContext& context);
void isolate_selection(const ViewerContext& context);
void show_all(const ViewerContext& context);
void toggle_section(const ViewerContext& context);
/// Moves the section plane in or out by a fiftieth of the subject's size.
void move_section(int steps, const ViewerContext& context);
void toggle_measuring(const ViewerContext& context);
void next_device(const ViewerContext& context);

/// Handles Esc: cancels the innermost active state.
void escape(const ViewerContext& context);

}  // namespace kerf::viewer
