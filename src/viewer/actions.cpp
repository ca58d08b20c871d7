#include "viewer/actions.hpp"

#include <imgui.h>
#include <imgui_internal.h>

#include <algorithm>
#include <utility>

#include "viewer/file_actions.hpp"
#include "viewer/panels/widgets.hpp"

namespace kerf::viewer {
namespace {

/// The view follows the document's camera only where a step has changed that.
void travel(bool (edit::Document::*step)(), const Desk& desk) {
  auto& document = desk.work.document();
  const auto before = document.camera();
  (document.*step)();
  if (const auto after = document.camera(); before && after && after != before) desk.settings.view.camera = *after;
}

}  // namespace

void undo(const Desk& desk) {
  auto& hidden = desk.work.inspection.hidden;
  // Hiding is no change to the document, but it feels like one.
  if (!hidden.empty() && desk.work.hidden_since[hidden.back()] == desk.work.document().text()) return hidden.pop_back();
  travel(&edit::Document::undo, desk);
}

void redo(const Desk& desk) { travel(&edit::Document::redo, desk); }

void frame_all(const Desk& desk) {
  auto& view = desk.settings.view;
  const auto window = ImGui::GetIO().DisplaySize;
  const double aspect = desk.settings.show_panels
                            ? aspect_between_panels({static_cast<int>(window.x), static_cast<int>(window.y)})
                            : window.x / window.y;
  view.camera = framing(view.camera, desk.work.loaded()->scene.subject, aspect);
}

void look_from(Side side, const Desk& desk) {
  desk.settings.view.camera = seen_from(desk.settings.view.camera, side);
  frame_all(desk);
}

void hide_selection(const Desk& desk) {
  const auto& selection = desk.work.selection;
  auto& hidden = desk.work.inspection.hidden;
  if (!selection || std::erase(hidden, *selection) > 0) return;
  hidden.push_back(*selection);
  desk.work.hidden_since[*selection] = desk.work.document().text();
}

void isolate_selection(const Desk& desk) {
  auto& isolated = desk.work.inspection.isolated;
  isolated = desk.work.selection == isolated ? NodePath() : desk.work.selection.value_or(NodePath());
}

void show_all(const Desk& desk) {
  desk.work.inspection.hidden.clear();
  desk.work.inspection.isolated.clear();
}

void toggle_section(const Desk& desk) {
  auto& cut = desk.work.inspection.cut;
  if (cut) return cut.reset();
  const auto& camera = desk.settings.view.camera;
  const auto gaze = glm::abs(camera.target - camera.eye);
  const int axis = gaze.y == max_component(gaze) ? 1 : gaze.x == max_component(gaze) ? 0 : 2;
  cut = cut_facing(camera, axis, desk.work.loaded()->scene.subject);
}

void move_section(int steps, const Desk& desk) {
  auto& cut = desk.work.inspection.cut;
  const auto& subject = desk.work.loaded()->scene.subject;
  if (cut && subject.finite()) cut->offset -= steps * glm::dot(glm::abs(cut->normal), subject.size()) / 50;
}

void toggle_measuring(const Desk& desk) {
  desk.settings.measuring = !desk.settings.measuring;
  desk.work.measured.clear();
}

void next_device(const Desk& desk) {
  const auto& devices = desk.work.loaded()->devices;
  auto& choice = desk.settings.device.choice;
  choice = std::to_string((pick_device(choice, devices).index + 1) % std::ssize(devices));
}

void back_out(const Desk& desk) {
  // A menu, a list or a color picker.
  if (ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) return ImGui::ClosePopupToLevel(0, true);
  if (desk.work.is_loading()) return desk.work.cancel_load();
  if (desk.filing.is_rendering()) return desk.filing.cancel_render();
  if (std::exchange(desk.settings.show_keys, false)) return;
  if (desk.settings.measuring) return toggle_measuring(desk);
  desk.work.selection.reset();
}

}  // namespace kerf::viewer
