// The longer implementations of the window's commands.
#pragma once

#include "viewer/context.hpp"

namespace kerf::viewer {

void undo(const ViewerContext& context);
void redo(const ViewerContext& context);

/// Moves the camera so that everything visible is in view.
void frame_all(const ViewerContext& context);
void look_from(Side side, const ViewerContext& context);
/// It keeps the camera's direction, and may cut the model open so far before the place. Both are in millimeters.
void fly_to(const glm::dvec3& place, std::optional<double> cut_before, const ViewerContext& context);

void hide_selection(const ViewerContext& context);
void isolate_selection(const ViewerContext& context);
void show_all(const ViewerContext& context);
void toggle_section(const ViewerContext& context);
/// Moves the section plane in or out by a fiftieth of the subject's size.
void move_section(int steps, const ViewerContext& context);
void toggle_measuring(const ViewerContext& context);
void next_device(const ViewerContext& context);

/// The pointer to the selection's node in the document or, with no selection, to the only one. Empty if there is
/// neither.
std::string edited_node_pointer(Workspace& workspace);
/// The OpenSCAD file of that node, or an empty path.
std::filesystem::path edited_model(Workspace& workspace);

[[nodiscard]] bool is_preview(Workspace& workspace);
void toggle_preview(const ViewerContext& context);
/// Gives the model's `rands` another seed. That is an edit, so it is saved and can be undone.
void reseed_rands(const ViewerContext& context);
void open_in_editor(const SourceSpan& place, Workspace& workspace);
/// At the innermost of the selection's calls that is in the model's own file.
void open_selection_in_editor(const ViewerContext& context);

/// Handles Esc: cancels the innermost active state.
void escape(const ViewerContext& context);

}  // namespace kerf::viewer
