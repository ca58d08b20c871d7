#include "viewer/panels/interface.hpp"

#include <imgui.h>

#include "viewer/actions.hpp"
#include "viewer/commands.hpp"
#include "viewer/file_actions.hpp"
#include "viewer/panels/model_sections.hpp"
#include "viewer/panels/overlay.hpp"

namespace kerf::viewer {

std::vector<DeviceShare> shares_of(const FrameScheduler& frames) {
  std::vector<DeviceShare> named;
  for (const auto& device : pick_devices(frames.shown()->device.choice, frames.shown()->scene->devices)) {
    named.push_back({device.name, frames.shares().at(named.size())});
  }
  return named;
}

Projection projection_of(const FrameScheduler& frames) {
  const auto window = ImGui::GetIO().DisplaySize;
  return {frames.shown().value().view.camera, glm::max(glm::dvec2(window.x, window.y), 1.0)};
}

bool Interface::update() {
  const CheckReport* before = check_.report();
  check_.update(context_);
  return check_.report() != before;
}

void Interface::draw(const std::string& activity, bool for_screenshot) {
  auto& ui = context_.ui;
  const bool has_panels = ui.show_panels && !for_screenshot;
  if (frames_.shown())
    markers_.draw(context_, projection_of(frames_), frames_.shown()->view.time, has_panels, check_.report());
  if (for_screenshot) return;
  if (has_panels) draw_panels();
  if (ui.show_keys) draw_shortcut_sheet();
  draw_status(activity);
  context_.files.draw();
}

void Interface::draw_panels() {
  auto& workspace = context_.workspace;
  auto& ui = context_.ui;
  const float top = draw_menus(context_);
  if (!workspace.is_open()) return;
  float bottom = ImGui::GetIO().DisplaySize.y;
  if (const auto& shown = frames_.shown(); shown && ui.preferences.timings) {
    bottom = draw_timings(session_.stats.frames, {shares_of(frames_), shown->view.size, frames_.samples(),
                                                  frames_.converged(), shown->view.heat});
  }
  if (ui.preferences.tree) outliner_.draw(workspace, top, bottom);
  if (context_.settings.view.heat != Heat::none && frames_.shown()) profile_.draw(context_);
  ui.show_lab &= !ui.focus_local_size;
  ui.show_lab ? lab_.draw(context_, frames_.local_size()) : controls_.draw(context_, frames_.local_size(), check_);
}

void Interface::draw_status(const std::string& activity) {
  auto& workspace = context_.workspace;
  const bool has_console = context_.ui.show_console && context_.ui.show_panels;
  const float lines_below = has_console ? draw_console(workspace) : 0;
  // The console has taken them over.
  if (has_console) workspace.dismiss_load_messages();
  const auto offer = [&](const std::string& status, const char* action) {
    return draw_notices(status, action, workspace.messages, lines_below);
  };
  if (workspace.is_loading()) {
    if (offer("Loading " + workspace.file_being_loaded().filename().string() + "...", "Cancel (Esc)"))
      workspace.cancel_load();
  } else if (!activity.empty()) {
    offer(activity, nullptr);
  } else if (!session_.render_error().empty()) {
    if (offer("The device has stopped drawing. Your scene is safe, and can be saved.", "Try again (F5)"))
      ++context_.settings.device_generation;
  } else if (!workspace.confirmation().empty()) {
    offer(workspace.confirmation(), nullptr);
  } else if (context_.ui.measuring) {
    if (offer("Click two points. On a section they snap to its edges.", "Done (Esc)")) toggle_measuring(context_);
  } else if (!workspace.inspection.hidden.empty() || workspace.inspection.isolated != NodeIds::kRoot) {
    if (offer("Some of the scene is hidden.", "Show all (U)")) show_all(context_);
  } else {
    offer("", nullptr);
  }
}

}  // namespace kerf::viewer
