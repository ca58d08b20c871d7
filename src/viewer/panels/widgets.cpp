#include "viewer/panels/widgets.hpp"

#include <imgui.h>
#include <imgui_internal.h>

#include <algorithm>
#include <cmath>
#include <glm/gtc/color_space.hpp>

#include "scene/limits.hpp"
#include "viewer/platform/fonts.hpp"

namespace kerf::viewer {
namespace {

double power_of_ten_below(double value) { return std::pow(10, std::floor(std::log10(value))); }

/// The nearest of `origin` plus a multiple of `step`, without the error that multiplying leaves.
double on_grid(double value, double origin, double step) {
  const double per_unit = std::round(1e6 / power_of_ten_below(std::min(step, 1.0)));
  return std::round((origin + std::round((value - origin) / step) * step) * per_unit) / per_unit + 0.0;
}

std::string label_of(const Field& field) {
  if (field.key == "rotate") return "Rotation";
  if (field.key == "ior") return "IOR";
  auto label = field.key;
  std::ranges::replace(label, '_', ' ');
  label[0] = static_cast<char>(std::toupper(label[0]));
  return label;
}

bool pick_color(const char* label, std::vector<double>& linear) {
  auto shown = glm::convertLinearToSRGB(glm::vec3(linear[0], linear[1], linear[2]));
  if (!ImGui::ColorEdit3(label, &shown.x)) return false;
  const auto picked = glm::clamp(glm::convertSRGBToLinear(shown), 0.0F, 1.0F);
  for (int i = 0; i < 3; ++i) linear[i] = on_grid(picked[i], 0, 1e-6);
  return true;
}

}  // namespace

float column_width() { return 16 * ImGui::GetFontSize(); }

double aspect_between_panels(Size window) {
  constexpr double kPanelsInMargins = 50;
  // In a small window the panels overlap the subject, rather than leave it tiny.
  const double least = std::min(0.9, 1.0 * window.width / window.height);
  return std::max((window.width - kPanelsInMargins * ImGui::GetStyle().WindowPadding.x) / window.height, least);
}

void begin_panel(const char* name, float x, float y, float lines_below, float lines_across) {
  const auto window = ImGui::GetIO().DisplaySize;
  const float margin = 0.8F * ImGui::GetFontSize();
  const ImVec2 room(window.x - 2 * margin, window.y - 2 * margin - lines_below * ImGui::GetFontSize());
  ImGui::SetNextWindowPos({margin + x * room.x, margin + y * room.y}, ImGuiCond_Always, {x, y});
  const float width = lines_across * ImGui::GetFontSize();
  ImGui::SetNextWindowSizeConstraints({width, 0}, {width > 0 ? width : std::max(room.x, 1.0F), std::max(room.y, 1.0F)});
  ImGui::Begin(name, nullptr,
               ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_NoFocusOnAppearing);
}

void text(const std::string& line) { ImGui::TextUnformatted(with_glyphs(line.c_str())); }

void note(const std::string& line) { ImGui::TextDisabled("%s", with_glyphs(line.c_str())); }

bool selectable(const std::string& label, bool is_selected, int flags) {
  const auto pointer = ImGui::GetCursorPos();
  const bool clicked = ImGui::Selectable("##row", is_selected, flags);
  ImGui::SetCursorPos(pointer);
  text(label);
  return clicked;
}

void focus_next_item() {
  ImGui::SetKeyboardFocusHere();
#if IMGUI_VERSION_NUM == 19010
  // That of Debian 13 and Ubuntu 24.04 ignores the request unless the focus is in this window already.
  GImGui->NavFocusScopeId = GImGui->CurrentFocusScopeId;
#endif
}

bool section(const char* name, bool open_at_first, Preferences& preferences, const char* label) {
  bool& open = preferences.open_sections.try_emplace(name, open_at_first).first->second;
  ImGui::SetNextItemOpen(open);
  return open = ImGui::CollapsingHeader(label != nullptr ? label : name);
}

bool begin_combo(const char* label, const std::string& shown) {
  // ImGui would cut a preview short at "##", so it is drawn here.
  const auto corner = ImGui::GetCursorScreenPos();
  const ImVec4 clip(corner.x, corner.y, corner.x + ImGui::CalcItemWidth() - ImGui::GetFrameHeight(),
                    corner.y + ImGui::GetFrameHeight());
  auto& drawing = *ImGui::GetWindowDrawList();
  const bool is_open = ImGui::BeginCombo(label, nullptr, ImGuiComboFlags_HeightLarge);
  const auto padding = ImGui::GetStyle().FramePadding;
  drawing.AddText(nullptr, 0, {corner.x + padding.x, corner.y + padding.y}, ImGui::GetColorU32(ImGuiCol_Text),
                  with_glyphs(shown.c_str()), nullptr, 0, &clip);
  return is_open;
}

bool choose(const char* label, size_t& value, const std::vector<std::string>& names) {
  bool chosen = false;
  if (!begin_combo(label, value < names.size() ? names[value] : "")) return chosen;
  for (size_t i = 0; i < names.size(); ++i) {
    ImGui::PushID(static_cast<int>(i));
    if (selectable(names[i], i == value)) std::tie(value, chosen) = std::pair(i, true);
    ImGui::PopID();
  }
  ImGui::EndCombo();
  return chosen;
}

bool drag(const char* label, std::vector<double>& values, double low, double high, double speed, const char* format,
          double step) {
  if (speed == 0) {
    const double largest = std::abs(std::ranges::max(values, {}, [](double each) { return std::abs(each); }));
    speed = largest > 0 ? power_of_ten_below(largest) / 100 : 0.01;
  }
  const auto before = values;
  ImGui::DragScalarN(label, ImGuiDataType_Double, values.data(), static_cast<int>(values.size()),
                     static_cast<float>(speed), &low, &high, format,
                     ImGuiSliderFlags_AlwaysClamp | ImGuiSliderFlags_NoRoundToFormat);
  const bool is_dragged = ImGui::IsItemActive() && ImGui::IsMouseDown(0);
  // The rounding remainder carries over to the next frame, or a slow drag would never change the value.
  float& remainder = *ImGui::GetStateStorage()->GetFloatRef(ImGui::GetID(label));
  if (!is_dragged) remainder = 0;
  for (size_t i = 0; i < values.size(); ++i) {
    if (!std::isfinite(values[i])) values[i] = before[i];
    if (values[i] == before[i] || (!is_dragged && step == 0)) continue;
    const double exact = values[i] + remainder;
    const double round = step > 0 ? on_grid(exact, low == -limits::kMagnitude ? 0 : low, step)
                                  : on_grid(exact, 0, power_of_ten_below(speed));
    values[i] = std::clamp(round, low, high);
    if (is_dragged) remainder = static_cast<float>(exact - round);
  }
  return values != before;
}

void draw_fields(Document& document, const std::string& object, const Fields& fields, double position_speed,
                 bool advanced) {
  using Type = Field::Type;
  for (const auto& field : fields) {
    const auto pointer = object + "/" + field.key;
    if (field.type == Type::object && advanced) draw_fields(document, pointer, field.members);
    if (!field.is_numeric() || field.is_advanced != advanced) continue;
    auto values = document.has(pointer) ? document.numbers(pointer)
                                        : std::vector{field.fallback.x, field.fallback.y, field.fallback.z};
    values.resize(field.type == Type::number ? 1 : 3, values.front());
    const auto [low, high] = field.range;
    const double speed = field.key == "rotate"           ? 1
                         : field.type == Type::vector    ? position_speed
                         : field.type == Type::direction ? 0.01
                         : high < limits::kMagnitude     ? (high - low) / 200
                                                         : 0;
    const auto label = label_of(field);
    const bool changed = field.type == Type::color
                             ? pick_color(label.c_str(), values)
                             : drag(label.c_str(), values, low == kLength.low ? 1e-6 : low, high, speed);
    if (ImGui::IsItemHovered() && !ImGui::IsItemActive() && !field.description.empty())
      ImGui::SetTooltip("%s", field.description.c_str());
    const auto zeros = std::ranges::count_if(values, [](double each) { return std::abs(each) < 1e-6; });
    const bool is_degenerate = (field.key == "scale" && zeros > 0) || (field.type == Type::direction && zeros == 3);
    if (changed && !is_degenerate) document.set(pointer, values);
  }
}

}  // namespace kerf::viewer
