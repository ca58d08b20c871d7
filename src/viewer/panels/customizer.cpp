#include "viewer/panels/customizer.hpp"

#include <fmt/ranges.h>
#include <imgui.h>

#include <algorithm>

#include "kerf/error.hpp"
#include "loading/loader.hpp"
#include "scad/printing.hpp"
#include "scad/random_numbers.hpp"
#include "scad_geometry/presets.hpp"
#include "scene/limits.hpp"
#include "session/edits.hpp"
#include "viewer/actions.hpp"
#include "viewer/panels/widgets.hpp"
#include "viewer/platform/fonts.hpp"

namespace kerf::viewer {
namespace {

std::optional<std::string> edit_text(const scad::Variable& variable, std::string plain) {
  with_glyphs(plain.c_str());
  plain.resize(plain.size() + 256);
  if (!ImGui::InputText("##value", plain.data(), plain.size())) return std::nullopt;
  const scad::Value typed(plain.substr(0, plain.find('\0')));
  std::string kept;
  for (size_t i = 0; i < typed.character_count() && (variable.step < 1 || static_cast<double>(i) < variable.step); ++i)
    kept += typed.character(i);
  return scad::string_literal(kept);
}

/// A bar along the bottom of the last widget.
void draw_share(double share) {
  const auto low = ImGui::GetItemRectMin();
  const auto high = ImGui::GetItemRectMax();
  const float right = std::lerp(low.x, high.x, static_cast<float>(std::clamp(share, 0.0, 1.0)));
  ImGui::GetWindowDrawList()->AddRectFilled({low.x, high.y - ImGui::GetFontSize() / 6}, {right, high.y},
                                            ImGui::GetColorU32(ImGuiCol_SliderGrab));
}

std::optional<std::string> edit_numbers(const scad::Variable& variable, const std::string& literal) {
  auto numbers = scad::numbers_in(literal);
  const auto slider = variable.slider.value_or(scad::Variable::Slider{-limits::kMagnitude, 0, limits::kMagnitude});
  // As in the Customizer, what is written as a whole number is dragged as one. Any number may be typed over it.
  const bool is_whole = slider.step == 0 && variable.step == 0 && slider.low == std::floor(slider.low) &&
                        (variable.value + literal).find_first_of(".eE") == std::string::npos;
  const double step = is_whole && ImGui::IsMouseDown(0) ? 1 : slider.step;
  const double speed = variable.slider ? (slider.high - slider.low) / 200 : is_whole ? 1.0 / 8 : variable.step / 8;
  if (numbers.size() > 2) ImGui::SetNextItemWidth(0.7F * ImGui::GetContentRegionAvail().x);
  const bool has_changed = drag("##value", numbers, slider.low, slider.high, speed, "%.15g", step);
  if (variable.slider && numbers.size() == 1) draw_share((numbers[0] - slider.low) / (slider.high - slider.low));
  if (!has_changed) return std::nullopt;
  std::vector<std::string> parts;
  for (const double number : numbers) {
    const bool snaps = variable.step > 0 && ImGui::IsMouseDown(0);
    parts.push_back(fmt::format("{:.15g}", snaps ? variable.step * std::round(number / variable.step) : number));
  }
  return fmt::format(fmt::runtime(literal.starts_with('[') ? "[{}]" : "{}"), fmt::join(parts, ", "));
}

/// The new literal, if it has been changed.
std::optional<std::string> edit_variable(const scad::Variable& variable, const std::string& literal) {
  if (const auto& choices = variable.choices; !choices.empty()) {
    std::vector<std::string> labels(choices.size());
    std::ranges::transform(choices, labels.begin(), &scad::Variable::Choice::label);
    const auto is_current = [&](const scad::Variable::Choice& choice) {
      return scad::numbers_in(choice.value) == scad::numbers_in(literal) &&
             scad::string_in(choice.value) == scad::string_in(literal);
    };
    size_t chosen = std::ranges::find_if(choices, is_current) - choices.begin();
    if (chosen == choices.size()) labels.push_back(scad::string_in(literal).value_or(literal));
    return choose("##value", chosen, labels) && chosen < choices.size() ? std::optional(choices[chosen].value)
                                                                        : std::nullopt;
  }
  if (bool is_on = literal == "true"; is_on || literal == "false") {
    return ImGui::Checkbox("##value", &is_on) ? std::optional(is_on ? "true" : "false") : std::nullopt;
  }
  if (const auto plain = scad::string_in(literal)) return edit_text(variable, *plain);
  if (!scad::numbers_in(literal).empty()) return edit_numbers(variable, literal);
  note(literal);
  return std::nullopt;
}

void draw_variable(const scad::Variable& variable, Workspace& workspace, const std::string& node,
                   const std::vector<std::string>& definitions) {
  auto& document = workspace.document();
  const auto given = value_among(workspace.definitions(), variable.name).value_or(variable.value);
  const auto own = value_among(definitions, variable.name);
  if (!variable.help.empty()) paragraph(variable.help);
  ImGui::PushID(variable.name.c_str());
  if (const auto changed = edit_variable(variable, own.value_or(given)))
    define(document, node, variable.name, *changed);
  const float room = ImGui::GetCursorScreenPos().x + ImGui::GetContentRegionAvail().x - ImGui::GetItemRectMax().x;
  const float spacing = ImGui::GetStyle().ItemInnerSpacing.x;
  if (ImGui::CalcTextSize(variable.name.c_str()).x + spacing <= room) ImGui::SameLine(0, spacing);
  ImGui::TextColored(ImGui::GetStyleColorVec4(own ? ImGuiCol_CheckMark : ImGuiCol_Text), "%s", variable.name.c_str());
  if (own && ImGui::IsItemClicked()) undefine(document, node, variable.name);
  if (own && ImGui::IsItemHovered())
    ImGui::SetTooltip("Set here, whatever the file says. Click to go back to %s.", with_glyphs(given.c_str()));

  ImGui::PopID();
}

}  // namespace

void Customizer::draw(const ViewerContext& context) {
  constexpr size_t kMostWhenOpen = 16;
  auto& workspace = context.workspace;
  const auto model = edited_model(workspace);
  if (model.empty()) return;
  const auto& variables = workspace.built()->variables.at(model);
  const size_t count = std::ranges::count_if(variables, &scad::Variable::is_shown);
  if (count == 0 || !section("Parameters", true, context.ui.preferences)) return;
  const auto node = edited_node_pointer(workspace);
  const auto definitions = definitions_of(workspace.document(), node);
  // Those in no group and in "Global" have no heading.
  std::vector<std::string> groups{"", "Global"};
  for (const auto& variable : variables) {
    if (variable.is_shown && std::ranges::count(groups, variable.group) == 0) groups.push_back(variable.group);
  }
  ImGui::PushID("variables");
  ImGui::PushItemWidth(0.42F * ImGui::GetContentRegionAvail().x);
  for (size_t i = 0; i < groups.size(); ++i) {
    const int flags = ImGuiTreeNodeFlags_NoTreePushOnOpen | ImGuiTreeNodeFlags_SpanAvailWidth |
                      (count <= kMostWhenOpen || i == 2 ? ImGuiTreeNodeFlags_DefaultOpen : 0);
    if (i >= 2 && !ImGui::TreeNodeEx(("group " + groups[i]).c_str(), flags, "%s", with_glyphs(groups[i].c_str())))
      continue;
    for (const auto& variable : variables) {
      if (variable.is_shown && variable.group == groups[i]) draw_variable(variable, workspace, node, definitions);
    }
  }
  try {
    draw_presets(workspace, model, variables);
  } catch (const Error& error) {
    workspace.messages.push_back(Message::error(error.what()));
  }
  ImGui::PopItemWidth();
  ImGui::PopID();
}

void Customizer::draw_presets(Workspace& workspace, const std::filesystem::path& model,
                              const std::vector<scad::Variable>& variables) {
  const auto file = scad::presets_file_of(model);
  const auto node = edited_node_pointer(workspace);
  ImGui::Separator();
  ImGui::SetNextItemWidth(9 * ImGui::GetFontSize());
  with_glyphs(preset_name_.data());
  ImGui::InputTextWithHint("##preset", "Name of a preset", preset_name_.data(), preset_name_.size());
  ImGui::SameLine(0, 0);
  std::optional<std::string> chosen;
  if (ImGui::BeginCombo("##presets", nullptr, ImGuiComboFlags_NoPreview)) {
    if (selectable("The file's own values")) chosen = "";
    for (const auto& name : scad::preset_names(file)) {
      ImGui::PushID(name.c_str());
      if (selectable(name, name == preset_name_.data())) chosen = name;
      ImGui::PopID();
    }
    ImGui::EndCombo();
  }
  ImGui::SameLine();
  if (ImGui::Button("Save preset")) {
    if (preset_name_[0] == '\0') return workspace.confirm("Type a name for the preset first.");
    auto current = variables;
    std::erase_if(current, [](const scad::Variable& each) { return !each.is_shown; });
    const auto definitions = workspace.options_of(node).definitions;
    for (auto& each : current) each.value = value_among(definitions, each.name).value_or(each.value);
    scad::save_preset(file, preset_name_.data(), current);
    workspace.confirm("Saved the preset in " + file.string());
  }
  if (!chosen) return;
  const auto [definitions, warnings] = chosen->empty() ? scad::Preset() : scad::read_preset(model, file, *chosen);
  workspace.messages.insert(workspace.messages.end(), warnings.begin(), warnings.end());
  auto& document = workspace.document();
  const std::string seed_name(scad::kRandsSeed);
  const auto seed = value_among(definitions_of(document, node), seed_name);
  document.erase(node + "/define");
  if (seed) define(document, node, seed_name, *seed);
  for (const auto& each : definitions) {
    const std::string name(defined_name(each));
    const auto own = std::ranges::find(variables, name, &scad::Variable::name);
    const auto given = value_among(workspace.definitions(), name).value_or(own != variables.end() ? own->value : "");
    if (const auto literal = value_among({each}, name).value(); literal != given) define(document, node, name, literal);
  }
  preset_name_ = {};
  chosen->copy(preset_name_.data(), preset_name_.size() - 1);
}

}  // namespace kerf::viewer
