#include "viewer/actions.hpp"

#include <imgui.h>
#include <imgui_internal.h>

#include <utility>

#include "analysis/picking.hpp"
#include "kerf/error.hpp"
#include "scad/random_numbers.hpp"
#include "session/editor.hpp"
#include "session/edits.hpp"
#include "util/files.hpp"
#include "util/os.hpp"
#include "viewer/file_actions.hpp"

namespace kerf::viewer {
namespace {

/// The view follows the document's camera only where a step has changed that.
void travel(bool (Document::*step)(), const ViewerContext& context) {
  auto& document = context.workspace.document();
  const auto before = document.camera();
  (document.*step)();
  if (const auto after = document.camera(); before && after && after != before) context.settings.view.camera = *after;
}

}  // namespace

void undo(const ViewerContext& context) {
  auto& hidden = context.workspace.inspection.hidden;
  // Hiding does not change the document, but users expect to undo it.
  if (!hidden.empty() && context.workspace.text_when_hidden[hidden.back()] == context.workspace.document().text())
    return hidden.pop_back();
  travel(&Document::undo, context);
}

void redo(const ViewerContext& context) { travel(&Document::redo, context); }

void frame_all(const ViewerContext& context) {
  auto& view = context.settings.view;
  view.camera = framing(view.camera, context.workspace.built()->scene.subject, context.ui.layout.framing_aspect());
}

void look_from(Side side, const ViewerContext& context) {
  context.settings.view.camera = seen_from(context.settings.view.camera, side);
  frame_all(context);
}

void fly_to(const glm::dvec3& place, std::optional<double> cut_before, const ViewerContext& context) {
  auto& camera = context.settings.view.camera;
  const auto& scene = context.workspace.built()->scene;
  const auto at = place / scene.millimeters_per_unit;
  camera = framing(camera, Bounds{at, at}.grown(glm::dvec3(0.12 * glm::length(scene.subject.size()))), 1);
  auto& inspection = context.workspace.inspection;
  inspection.explosion = 0;
  const int axis = Bounds::centered(glm::abs(camera.target - camera.eye)).longest_axis();
  inspection.cut.reset();
  if (!cut_before) return;
  inspection.cut = section_facing(camera, axis, {}, at[axis]);
  inspection.cut->offset += *cut_before / scene.millimeters_per_unit;
}

void hide_selection(const ViewerContext& context) {
  const auto& selection = context.workspace.selection;
  auto& hidden = context.workspace.inspection.hidden;
  if (!selection || std::erase(hidden, *selection) > 0) return;
  hidden.push_back(*selection);
  context.workspace.text_when_hidden[*selection] = context.workspace.document().text();
}

void isolate_selection(const ViewerContext& context) {
  auto& isolated = context.workspace.inspection.isolated;
  isolated =
      context.workspace.selection == isolated ? NodeIds::kRoot : context.workspace.selection.value_or(NodeIds::kRoot);
}

void show_all(const ViewerContext& context) {
  context.workspace.inspection.hidden.clear();
  context.workspace.inspection.isolated = NodeIds::kRoot;
}

void toggle_section(const ViewerContext& context) {
  auto& cut = context.workspace.inspection.cut;
  if (cut) return cut.reset();
  const auto& camera = context.settings.view.camera;
  const auto gaze = glm::abs(camera.target - camera.eye);
  const int axis = gaze.y == max_component(gaze) ? 1 : gaze.x == max_component(gaze) ? 0 : 2;
  cut = section_facing(camera, axis, context.workspace.built()->scene.subject);
}

void move_section(int steps, const ViewerContext& context) {
  auto& cut = context.workspace.inspection.cut;
  const auto& subject = context.workspace.built()->scene.subject;
  if (cut && subject.finite()) cut->offset -= steps * glm::dot(glm::abs(cut->normal), subject.size()) / 50;
}

void toggle_measuring(const ViewerContext& context) {
  context.ui.measuring = !context.ui.measuring;
  context.workspace.measured.clear();
}

void next_device(const ViewerContext& context) {
  const auto& devices = context.workspace.built()->devices;
  auto& choice = context.settings.device.choice;
  size_t index = pick_device(choice, devices).index;
  do {
    index = (index + 1) % devices.size();
  } while (!devices[index].unusable.empty());
  choice = std::to_string(index);
}

void escape(const ViewerContext& context) {
  // A menu, a list or a color picker.
  if (ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) return ImGui::ClosePopupToLevel(0, true);
  if (context.workspace.is_loading()) return context.workspace.cancel_load();
  if (context.files.is_rendering()) return context.files.cancel_render();
  if (std::exchange(context.ui.show_keys, false)) return;
  if (context.ui.measuring) return toggle_measuring(context);
  context.workspace.selection.reset();
}

std::string edited_node_pointer(Workspace& workspace) {
  if (workspace.selection) return workspace.document().owner_of(*workspace.selected_path()).first;
  return workspace.built()->tree->children.size() == 1 ? workspace.document().owner_of({0}).first : "";
}

std::filesystem::path edited_model(Workspace& workspace) {
  const auto& document = workspace.document();
  auto file = document.origin().parent_path() / document.string(edited_node_pointer(workspace) + "/path");
  return workspace.built()->variables.contains(file) ? file : "";
}

bool is_preview(Workspace& workspace) {
  return value_among(workspace.options_of(edited_node_pointer(workspace)).definitions, "$preview") == "true";
}

void toggle_preview(const ViewerContext& context) {
  auto& workspace = context.workspace;
  const char* literal = is_preview(workspace) ? "false" : "true";
  const auto node = edited_node_pointer(workspace);
  // A scene's own definition would override the window's.
  if (value_among(definitions_of(workspace.document(), node), "$preview"))
    return define(workspace.document(), node, "$preview", literal);
  workspace.special_variables["$preview"] = literal;
}

void reseed_rands(const ViewerContext& context) {
  auto& workspace = context.workspace;
  if (!workspace.built()->scene.reads_rands_seed || extension_of(edited_model(workspace)) != ".scad")
    return workspace.confirm(
        "New numbers are for an OpenSCAD model that calls rands with no seed. Open one, or select one in the scene.");
  const auto seed = std::to_string(scad::draw_rands_seed());
  define(workspace.document(), edited_node_pointer(workspace), std::string(scad::kRandsSeed), seed);
  workspace.confirm(
      fmt::format("New random numbers. A command gets the same ones with -D '{}={}'", scad::kRandsSeed, seed));
}

void open_in_editor(const SourceSpan& place, Workspace& workspace) try {
  if (place.file) os::launch(editor_command(place));
} catch (const Error& error) {
  workspace.messages.push_back(Message::error(
      std::string(error.what()) + ". Name your editor in KERF_EDITOR, such as \"code\" or \"gvim +{line} {file}\""));
}

void open_selection_in_editor(const ViewerContext& context) {
  auto& workspace = context.workspace;
  const auto path = workspace.selected_path();
  if (!path) return;
  const auto calls = source_chain(*workspace.built()->tree, *path);
  const auto own =
      std::ranges::find_if(calls, [&](const SourceCall& call) { return *call.span.file == edited_model(workspace); });
  open_in_editor(own != calls.end() ? own->span : workspace.source_of(*path), workspace);
}

}  // namespace kerf::viewer
