#include "viewer/panels/control_panel.hpp"

#include <fmt/ranges.h>
#include <imgui.h>

#include <algorithm>
#include <set>
#include <utility>

#include "device/local_size.hpp"
#include "viewer/panels/model_sections.hpp"
#include "viewer/panels/node_sections.hpp"
#include "viewer/panels/scene_sections.hpp"
#include "viewer/panels/widgets.hpp"
#include "viewer/platform/texture_display.hpp"

namespace kerf::viewer {
namespace {

constexpr int kMaxBounces = 16;

void draw_render_settings(const BuiltScene& built, SessionSettings& settings, UiState& ui) {
  auto& view = settings.view;
  choose_enum("Mode", view.mode, {"preview", "path"});
  int bounces = view.bounces.value_or(kMaxBounces + 1);
  if (ImGui::SliderInt("Bounces", &bounces, 1, kMaxBounces + 1, view.bounces ? "%d" : "no limit",
                       ImGuiSliderFlags_AlwaysClamp)) {
    view.bounces = bounces <= kMaxBounces ? std::optional(bounces) : std::nullopt;
  }
  choose_enum("Heat map", view.heat, {"none", "BVH steps", "primitive tests"});
  if (view.mode == Mode::path) ImGui::Checkbox("Denoise", &view.denoise);
  if (!built.variables.empty()) ImGui::Checkbox("Smooth surfaces", &settings.smooth);
  if (built.compiled.moves()) {
    ImGui::SliderFloat("Speed", &ui.speed, -4, 4, "%.2fx", ImGuiSliderFlags_AlwaysClamp);
    ImGui::Checkbox("Pause", &ui.paused);
  }
  ImGui::Checkbox("Edges", &view.edges);
}

void draw_post_settings(Look& look) {
  choose_enum("Mask", look.mask, {"none", "bloom", "blur", "sharpen"});
  if (ImGui::SliderInt("Mask size", &look.mask_size, 1, Look::kMaxMaskSize, "%d px", ImGuiSliderFlags_AlwaysClamp)) {
    look.mask_size |= 1;
  }
  ImGui::SliderFloat("Exposure", &look.exposure, -6, 6, "%+.1f stops", ImGuiSliderFlags_AlwaysClamp);
  ImGui::Checkbox("Automatic exposure", &look.auto_exposure);
}

/// Each device has a checkbox, and at least one stays checked.
void draw_device_choice(const std::vector<DeviceInfo>& devices, std::string& choice) {
  const auto chosen = pick_devices(choice, devices);
  const auto shown = chosen.size() == 1 ? chosen.front().name : fmt::format("{} devices", chosen.size());
  if (!begin_combo("Device##choice", shown)) return;
  for (const auto& device : devices) {
    if (!device.unusable.empty()) continue;
    ImGui::PushID(device.index);
    bool works = std::ranges::count(chosen, device.index, &DeviceInfo::index) > 0;
    if (ImGui::Checkbox("##works", &works) && (works || chosen.size() > 1)) {
      std::set<int> indices{device.index};
      for (const auto& other : chosen) indices.insert(other.index);
      if (!works) indices.erase(device.index);
      choice = fmt::format("{}", fmt::join(indices, ","));
    }
    ImGui::SameLine();
    if (ImGui::Selectable(device.name.c_str())) choice = std::to_string(device.index);
    ImGui::PopID();
  }
  ImGui::EndCombo();
}

}  // namespace

void ControlPanel::draw(const ViewerContext& context, LocalSize local_size) {
  constexpr float kLabelLines = 7.6F;
  const auto& built = *context.workspace.built();
  auto& settings = context.settings;
  auto& ui = context.ui;
  begin_docked("controls", ui.layout.right, Fill::top);
  ImGui::PushItemWidth(-kLabelLines * ImGui::GetFontSize());
  if (!built.is_model) draw_node_section(context);
  customizer_.draw(context);
  draw_model_section(context);
  if (built.is_model) draw_node_section(context);
  draw_light_section(context);
  draw_camera_section(context);
  if (section("Drawing", false, ui.preferences, "Rendering")) draw_render_settings(built, settings, ui);
  if (section("Look", false, ui.preferences)) draw_post_settings(settings.look);
  if (ui.focus_local_size) ui.preferences.open_sections["Device"] = true;
  if (section("Device", false, ui.preferences)) draw_device(context, local_size);
  ImGui::PopItemWidth();
  ImGui::End();
}

void ControlPanel::draw_device(const ViewerContext& context, LocalSize local_size) {
  auto& [workspace, settings, ui, files, display] = context;
  auto& options = settings.device;
  draw_device_choice(workspace.built()->devices, options.choice);
  if (std::exchange(ui.focus_local_size, false)) focus_next_item();
  draw_local_size(local_size, options.local_size, workspace.messages);
  choose_enum("Queue", options.queue_order, {"in order", "out of order"});
  choose_enum("Readback", display.readback, {"pinned memory", "into the texture"});
  ImGui::Checkbox("Lower resolution in motion", &settings.adaptive_resolution);
  ImGui::Checkbox("Preview in motion, if slow", &settings.preview_in_motion);
}

void ControlPanel::draw_local_size(LocalSize in_use, std::optional<LocalSize>& chosen, Messages& messages) {
  if (!editing_) {
    local_size_text_ = {};
    to_string(in_use).copy(local_size_text_.data(), local_size_text_.size() - 1);
  }
  ImGui::InputText("Local size", local_size_text_.data(), local_size_text_.size(),
                   ImGuiInputTextFlags_AutoSelectAll | ImGuiInputTextFlags_CharsNoBlank);
  editing_ = ImGui::IsItemActive();
  if (ImGui::IsItemHovered() && !editing_) ImGui::SetTooltip("0 for the driver's choice, N or WxH; then Enter");
  if (!ImGui::IsItemDeactivatedAfterEdit()) return;
  if (const auto typed = parse_local_size(local_size_text_.data())) {
    chosen = typed;
  } else {
    messages.push_back(Message::error(fmt::format("local size \"{}\": expected 0, N or WxH", local_size_text_.data())));
  }
}

}  // namespace kerf::viewer
