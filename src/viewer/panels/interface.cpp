#include "viewer/panels/interface.hpp"

#include <imgui.h>

#include "analysis/check/text.hpp"
#include "viewer/actions.hpp"
#include "viewer/commands.hpp"
#include "viewer/file_actions.hpp"
#include "viewer/panels/measure_section.hpp"
#include "viewer/panels/model_sections.hpp"
#include "viewer/panels/scene_sections.hpp"
#include "viewer/panels/widgets.hpp"
#include "viewer/tools/view_cube.hpp"

namespace kerf::viewer {

std::vector<DeviceShare> shares_of(const FrameScheduler& frames) {
  std::vector<DeviceShare> named;
  for (const auto& device : pick_devices(frames.shown()->device.choice, frames.shown()->scene->devices)) {
    named.push_back({device.name, frames.shares().at(named.size())});
  }
  return named;
}

Projection projection_of(const FrameScheduler& frames, const Layout& layout) {
  return {frames.shown().value().view.camera, layout.picture};
}

bool Interface::update() {
  console_.update(context_);
  const bool has_report = check_.update(context_);
  return compare_.update(context_) || has_report;
}

bool Interface::has_tools() const {
  const auto& inspection = context_.workspace.inspection;
  const bool has_source = context_.workspace.selection && !edited_model(context_.workspace).empty();
  return inspection.by_part || inspection.cut || context_.ui.measuring || context_.ui.comparing || has_source;
}

Layout::Panels Interface::panels() const {
  const auto& ui = context_.ui;
  if (!ui.show_panels) return {};
  const bool is_open = context_.workspace.is_open();
  return {.bars = true,
          .left = is_open && (ui.preferences.tree || context_.shows_timings() || has_tools() ||
                              context_.settings.view.heat != Heat::none),
          .right = is_open,
          .console = ui.show_console,
          .has_lab = ui.show_lab,
          .is_over_picture = !context_.has_model()};
}

/// Without a check it is that of a box that may be larger than what the booleans leave.
std::string Interface::size_text() const {
  if (!context_.workspace.is_open() || !context_.workspace.built()->scene.subject.finite()) return "";
  if (check_.report() != nullptr) return size_of(*check_.report()) + context_.unit();
  const auto& scene = context_.workspace.built()->scene;
  const auto size = scene.millimeters_per_unit * scene.subject.size();
  return "within " + to_string(as_point(size), 1e-3 * max_component(size) / 3, " × ") + context_.unit();
}

FrameStatus Interface::frame_status() const {
  const auto& view = frames_.shown().value().view;
  return {shares_of(frames_), view.size, frames_.samples(), frames_.converged(), view.heat};
}

void Interface::draw(const std::string& activity, bool for_screenshot) {
  auto& ui = context_.ui;
  const auto& shown = frames_.shown();
  const auto panels = for_screenshot ? Layout::Panels() : ui.layout.panels;
  if (shown) markers_.draw(context_, projection_of(frames_, ui.layout), shown->view, panels.bars, check_);
  if (for_screenshot) return;
  if (panels.bars) draw_top_bar(context_, size_text());
  if (panels.left) draw_left_column();
  ui.show_lab &= !ui.focus_local_size;
  if (panels.right)
    ui.show_lab ? lab_.draw(context_, frames_.local_size()) : controls_.draw(context_, frames_.local_size());
  if (panels.console) Console::draw(context_);
  if (panels.bars) draw_bottom_bar(activity);
  if (panels.bars && shown && ui.preferences.axes) draw_view_cube(context_);
  if (panels.bars && shown && context_.settings.view.heat != Heat::none) profile_.draw(context_);
  if (panels.bars) draw_splitters();
  if (ui.show_keys) draw_shortcut_sheet(ui.layout);
  context_.files.draw(ui.layout);
}

/// The tools that are in use, the tree and the timings.
void Interface::draw_left_column() {
  constexpr float kLabelLines = 5.5F;
  auto area = context_.ui.layout.left;
  if (frames_.shown() && (context_.shows_timings() || context_.settings.view.heat != Heat::none))
    area.high.y = draw_timings(session_.stats().frames, frame_status(), area);
  if (has_tools()) {
    begin_docked("tools", area, Fill::top);
    ImGui::PushItemWidth(-kLabelLines * ImGui::GetFontSize());
    draw_measure_section(context_);
    draw_source_section(context_);
    compare_.draw(context_);
    check_.draw(context_);
    draw_cut_section(context_);
    ImGui::PopItemWidth();
    area.low.y += ImGui::GetWindowHeight();
    ImGui::End();
  }
  if (context_.ui.preferences.tree) outliner_.draw(context_.workspace, area);
}

void Interface::draw_splitters() {
  constexpr double kNarrowestColumn = 17;
  auto& preferences = context_.ui.preferences;
  const auto& [panels, top_bar, bottom_bar, left, right, console, free, picture] = context_.ui.layout;
  if (panels.left)
    draw_splitter("left edge", {{left.high.x, left.low.y}, left.high}, {1, 0}, preferences.left_lines,
                  kNarrowestColumn);
  if (panels.right && !panels.has_lab)
    draw_splitter("right edge", {right.low, {right.low.x, right.high.y}}, {-1, 0}, preferences.right_lines,
                  kNarrowestColumn);
  if (panels.console)
    draw_splitter("console edge", {console.low, {console.high.x, console.low.y}}, {0, -1}, preferences.console_lines,
                  kFewestPanelLines);
}

void Interface::draw_bottom_bar(const std::string& activity) {
  const auto& bar = context_.ui.layout.bottom_bar;
  const float top = std::round((static_cast<float>(bar.size().y) - ImGui::GetFrameHeight()) / 2);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {ImGui::GetStyle().WindowPadding.x, top});
  begin_docked("bottom bar", bar, Fill::all, ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
  ImGui::PopStyleVar();
  Console::draw_badge(context_);
  const ImVec2 end(ImGui::GetItemRectMin().x - ImGui::GetFontSize(), static_cast<float>(bar.high.y));
  ImGui::SetCursorPos({ImGui::GetStyle().WindowPadding.x, top});
  if (frames_.shown()) {
    const auto label = timing_line(session_.stats().frames, frame_status()) + "###timings";
    context_.shows_timings() ^= ImGui::Button(label.c_str(), {10 * ImGui::GetFontSize(), 0});
    if (ImGui::IsItemHovered()) ImGui::SetTooltip("Where the time of a frame goes  (F3)");
    ImGui::SameLine(0, ImGui::GetFontSize());
  }
  ImGui::PushClipRect({0, 0}, end, true);
  ImGui::AlignTextToFramePadding();
  draw_status(activity);
  ImGui::PopClipRect();
  ImGui::End();
}

void Interface::draw_status(const std::string& activity) {
  auto& workspace = context_.workspace;
  const auto offer = [](const std::string& status, const char* action) {
    text(status);
    ImGui::SameLine();
    return ImGui::Button(action);
  };
  if (workspace.is_loading()) {
    if (offer("Loading " + workspace.file_being_loaded().filename().string() + "...", "Cancel (Esc)"))
      workspace.cancel_load();
  } else if (!session_.render_error().empty()) {
    if (offer("The device has stopped drawing. Your scene is safe, and can be saved.", "Try again (F5)"))
      ++context_.settings.device_generation;
  } else if (!workspace.confirmation().empty()) {
    text(workspace.confirmation());
  } else if (!activity.empty()) {
    text(activity);
  } else if (!workspace.inspection.hidden.empty() || workspace.inspection.isolated != NodeIds::kRoot) {
    if (offer("Some of the scene is hidden.", "Show all (U)")) show_all(context_);
  } else {
    Console::draw_headline(context_);
  }
}

}  // namespace kerf::viewer
