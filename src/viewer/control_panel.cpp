#include "viewer/control_panel.hpp"

#include <fmt/format.h>
#include <imgui.h>

#include <algorithm>
#include <set>
#include <utility>

#include "device/local_size.hpp"
#include "viewer/input.hpp"
#include "viewer/overlay.hpp"

namespace kerf::viewer {
namespace {

constexpr int kMostBounces = 16;

/// `value` is a position in `names`: an enumerator or an index.
template <class T>
bool choose(const char* label, T& value, const std::vector<std::string>& names) {
  bool changed = false;
  if (!ImGui::BeginCombo(label, names.at(static_cast<size_t>(value)).c_str())) return changed;
  for (size_t i = 0; i < names.size(); ++i) {
    ImGui::PushID(static_cast<int>(i));
    if (ImGui::Selectable(names[i].c_str(), static_cast<T>(i) == value)) {
      value = static_cast<T>(i);
      changed = true;
    }
    ImGui::PopID();
  }
  ImGui::EndCombo();
  return changed;
}

std::vector<std::string> names_of(const std::vector<Environment>& environments) {
  std::vector<std::string> names(environments.size());
  std::ranges::transform(environments, names.begin(), &Environment::name);
  return names;
}

bool section(const char* name) { return ImGui::CollapsingHeader(name, ImGuiTreeNodeFlags_DefaultOpen); }

void draw_scene(const LoadedScene& loaded, Settings& settings) {
  auto& view = settings.view;
  choose("Mode", view.mode, {"preview", "path"});
  int bounces = view.bounces.value_or(kMostBounces + 1);
  if (ImGui::SliderInt("Bounces", &bounces, 1, kMostBounces + 1, view.bounces ? "%d" : "no limit",
                       ImGuiSliderFlags_AlwaysClamp)) {
    view.bounces = bounces <= kMostBounces ? std::optional(bounces) : std::nullopt;
  }
  choose("Show", view.heat, {"light", "BVH steps", "primitive tests"});
  if (view.mode == Mode::path) ImGui::Checkbox("Denoise", &view.denoise);
  choose("Environment", view.environment, names_of(loaded.scene.environments));
  if (loaded.has_openscad) ImGui::Checkbox("Smooth round things", &settings.smooth);
  if (loaded.flat.moves()) {
    ImGui::SliderFloat("Speed", &settings.speed, -4, 4, "%.2fx", ImGuiSliderFlags_AlwaysClamp);
    ImGui::Checkbox("Pause", &settings.paused);
    ImGui::SameLine();
  }
  if (ImGui::Button("Frame all")) frame_all(loaded.scene, view);
}

void draw_camera(Camera& camera) {
  constexpr float kWidestPercent = 10;
  const double distance = glm::distance(camera.eye, camera.target);
  ImGui::Checkbox("Orthographic", &camera.orthographic);
  auto percent = static_cast<float>(100 * camera.aperture / distance);
  if (ImGui::SliderFloat("Aperture", &percent, 0, kWidestPercent, "%.1f%% of distance", ImGuiSliderFlags_AlwaysClamp)) {
    camera.aperture = percent * distance / 100;
  }
}

void draw_look(Look& look) {
  choose("Mask", look.mask, {"none", "bloom", "blur", "sharpen"});
  if (ImGui::SliderInt("Mask size", &look.mask_size, 1, Look::kMaxMaskSize, "%d px", ImGuiSliderFlags_AlwaysClamp)) {
    look.mask_size |= 1;
  }
  ImGui::SliderFloat("Exposure", &look.exposure, -6, 6, "%+.1f stops", ImGuiSliderFlags_AlwaysClamp);
  ImGui::Checkbox("Automatic exposure", &look.auto_exposure);
}

/// Each device has a tick, and one always keeps it.
void draw_device_choice(const std::vector<DeviceInfo>& devices, std::string& choice) {
  const auto chosen = pick_devices(choice, devices);
  const auto shown = chosen.size() == 1 ? chosen.front().name : fmt::format("{} devices", chosen.size());
  if (!ImGui::BeginCombo("Device##choice", shown.c_str())) return;
  for (const auto& device : devices) {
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

void draw_keys() {
  constexpr std::array<std::array<const char*, 2>, 16> kKeys{{{"Drag", "orbit"},
                                                              {"Shift + drag", "pan"},
                                                              {"Wheel", "zoom"},
                                                              {"Right drag", "look around"},
                                                              {"W A S D Q E", "fly"},
                                                              {"F", "frame all"},
                                                              {"Home", "first view"},
                                                              {"P", "preview or path"},
                                                              {"C", "denoise"},
                                                              {"N", "next environment"},
                                                              {"R", "round or faceted"},
                                                              {"Space", "pause"},
                                                              {"L", "type a local size"},
                                                              {"M", "heat map"},
                                                              {"T", "tune, explain, benchmark"},
                                                              {"H", "hide the panels"}}};
  for (const auto& [key, action] : kKeys) {
    ImGui::TextUnformatted(key);
    ImGui::SameLine(7.5F * ImGui::GetFontSize());
    ImGui::TextDisabled("%s", action);
  }
}

}  // namespace

void ControlPanel::draw(const LoadedScene& loaded, LocalSize local_size, Settings& settings,
                        std::vector<std::string>& messages) {
  begin_panel("controls", 1, 0);
  ImGui::PushItemWidth(9 * ImGui::GetFontSize());
  if (section("Scene")) draw_scene(loaded, settings);
  if (ImGui::CollapsingHeader("Camera")) draw_camera(settings.view.camera);
  if (section("Look")) draw_look(settings.look);
  if (settings.type_local_size) ImGui::SetNextItemOpen(true);
  if (section("Device")) draw_device(loaded, local_size, settings, messages);
  if (ImGui::CollapsingHeader("Keys")) draw_keys();
  ImGui::PopItemWidth();
  ImGui::End();
}

void ControlPanel::draw_device(const LoadedScene& loaded, LocalSize local_size, Settings& settings,
                               std::vector<std::string>& messages) {
  auto& options = settings.device;
  draw_device_choice(loaded.devices, options.choice);
  if (std::exchange(settings.type_local_size, false)) ImGui::SetKeyboardFocusHere();
  draw_local_size(local_size, options.local_size, messages);
  choose("Queue", options.queue_order, {"in order", "out of order"});
  choose("Readback", settings.readback, {"pinned memory", "into the texture"});
  ImGui::Checkbox("Lower resolution in motion", &settings.adaptive_resolution);
  ImGui::Checkbox("Preview in motion, if slow", &settings.preview_in_motion);
  ImGui::Checkbox("Tune, explain, benchmark", &settings.show_lab);
}

void ControlPanel::draw_local_size(LocalSize in_use, std::optional<LocalSize>& chosen,
                                   std::vector<std::string>& messages) {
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
    messages.push_back(fmt::format("local size \"{}\": expected 0, N or WxH", local_size_text_.data()));
  }
}

}  // namespace kerf::viewer
