#include "viewer/panels/widgets.hpp"

#include <fmt/core.h>
#include <imgui.h>
#include <imgui_internal.h>

#include <algorithm>
#include <cmath>
#include <glm/gtc/color_space.hpp>

#include "scene/limits.hpp"
#include "viewer/platform/fonts.hpp"

namespace kerf::viewer {
namespace {

constexpr int kPanelFlags = ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing;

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

/// `format`, or one with as many digits as fit the next fields. Under the pointer it stays: typing starts from it.
std::string fitted_format(const char* format, const std::vector<double>& values) {
  const auto corner = ImGui::GetCursorScreenPos();
  const float width = ImGui::CalcItemWidth();
  const bool is_pointed_at = ImGui::IsMouseHoveringRect(corner, {corner.x + width, corner.y + ImGui::GetFrameHeight()});
  if (is_pointed_at || !std::string_view(format).ends_with('g')) return format;
  const float room = width / static_cast<float>(values.size()) - 2 * ImGui::GetStyle().ItemInnerSpacing.x;
  const auto fits = [&](int digits) {
    return std::ranges::all_of(values, [&](double each) {
      return ImGui::CalcTextSize(fmt::format("{:.{}g}", each, digits).c_str()).x <= room;
    });
  };
  int digits = std::stoi(format + 2);
  while (digits > 3 && !fits(digits)) --digits;
  return fmt::format("%.{}g", digits);
}

}  // namespace

float column_width() { return 16 * ImGui::GetFontSize(); }

void begin_floating(const char* name, const Rect& area, float x, float y) {
  const float margin = 0.8F * ImGui::GetFontSize();
  const glm::vec2 room = glm::max(area.size() - 2.0 * margin, 1.0);
  const glm::vec2 anchor = glm::vec2(area.low) + margin + glm::vec2(x, y) * room;
  ImGui::SetNextWindowPos({anchor.x, anchor.y}, ImGuiCond_Always, {x, y});
  ImGui::SetNextWindowSizeConstraints({0, 0}, {std::max(room.x, 2 * column_width()), room.y});
  ImGui::Begin(name, nullptr, kPanelFlags | ImGuiWindowFlags_AlwaysAutoResize);
}

void begin_docked(const char* name, const Rect& area, Fill fill, int flags) {
  const glm::vec2 size = glm::max(area.size(), 1.0);
  const glm::vec2 anchor(area.low.x, fill == Fill::bottom ? area.high.y : area.low.y);
  ImGui::SetNextWindowPos({anchor.x, anchor.y}, ImGuiCond_Always, {0, fill == Fill::bottom ? 1.0F : 0});
  ImGui::SetNextWindowSizeConstraints({size.x, fill == Fill::all ? size.y : 0}, {size.x, size.y});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowMinSize, {1, 1});
  ImGui::Begin(name, nullptr,
               flags | kPanelFlags | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoBringToFrontOnFocus);
  ImGui::PopStyleVar(2);
}

void draw_splitter(const char* name, const Rect& edge, const glm::dvec2& growth, double& lines, double fewest) {
  // It lies beside the panel, and so leaves that its scroll bar.
  const auto beside = 0.4 * ImGui::GetFontSize() * growth;
  const Rect handle{glm::min(edge.low, edge.low + beside), glm::max(edge.high, edge.high + beside)};
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
  begin_docked(name, handle, Fill::all, ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoScrollbar);
  ImGui::PopStyleVar();
  ImGui::InvisibleButton("handle", ImGui::GetWindowSize());
  if (ImGui::IsItemHovered() || ImGui::IsItemActive()) {
    ImGui::SetMouseCursor(growth.x != 0 ? ImGuiMouseCursor_ResizeEW : ImGuiMouseCursor_ResizeNS);
    ImGui::GetWindowDrawList()->AddRectFilled(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(),
                                              ImGui::GetColorU32(ImGuiCol_SliderGrab));
  }
  if (const auto moved = ImGui::GetIO().MouseDelta; ImGui::IsItemActive() && !ImGui::IsItemActivated())
    lines = std::clamp(lines + glm::dot(growth, {moved.x, moved.y}) / ImGui::GetFontSize(), fewest, 60.0);
  ImGui::End();
}

void text(const std::string& line) { ImGui::TextUnformatted(with_glyphs(line.c_str())); }

void note(const std::string& line) { ImGui::TextDisabled("%s", with_glyphs(line.c_str())); }

void paragraph(const std::string& lines) {
  ImGui::PushTextWrapPos();
  note(lines);
  ImGui::PopTextWrapPos();
}

void colored(std::uint32_t color, const std::string& line) {
  ImGui::PushStyleColor(ImGuiCol_Text, color);
  text(line);
  ImGui::PopStyleColor();
}

void text_at_right(const std::string& value) {
  const float right = ImGui::GetCursorScreenPos().x + ImGui::GetContentRegionAvail().x;
  const float start = right - ImGui::CalcTextSize(with_glyphs(value.c_str())).x;
  if (start > ImGui::GetItemRectMax().x + ImGui::GetStyle().ItemSpacing.x) ImGui::SameLine();
  ImGui::SetCursorScreenPos({start, ImGui::GetCursorScreenPos().y});
  text(value);
}

void draw_figure(const std::string& name, const std::string& value) {
  note(name);
  text_at_right(value);
}

std::string short_place(const SourceSpan& span) {
  return span.file ? fmt::format("{}:{}", std::filesystem::path(*span.file).filename().string(), span.line) : "";
}

void draw_rows(const char* name, size_t count, size_t most, const std::function<void(size_t)>& draw_row) {
  if (count == 0) return;
  const float step = ImGui::GetTextLineHeightWithSpacing();
  ImGui::BeginChild(name, {0, static_cast<float>(std::min(count, most)) * step});
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(count), step);
  while (clipper.Step()) {
    for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
      ImGui::PushID(i);
      draw_row(i);
      ImGui::PopID();
    }
  }
  ImGui::EndChild();
}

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
  const auto shown = ImGui::GetIO().WantTextInput ? format : fitted_format(format, values);
  const int flags = ImGuiSliderFlags_AlwaysClamp | ImGuiSliderFlags_NoRoundToFormat;
  // With one value, the DragScalarN of ImGui 1.86 leaves a width on its stack.
  if (const auto rate = static_cast<float>(speed); values.size() == 1) {
    ImGui::DragScalar(label, ImGuiDataType_Double, values.data(), rate, &low, &high, shown.c_str(), flags);
  } else {
    ImGui::DragScalarN(label, ImGuiDataType_Double, values.data(), static_cast<int>(values.size()), rate, &low, &high,
                       shown.c_str(), flags);
  }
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
