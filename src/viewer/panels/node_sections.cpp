#include "viewer/panels/node_sections.hpp"

#include <fmt/format.h>
#include <imgui.h>

#include <algorithm>
#include <iomanip>
#include <sstream>

#include "io/json/format.hpp"
#include "scene/limits.hpp"
#include "session/edits.hpp"
#include "session/tree_rows.hpp"
#include "viewer/panels/widgets.hpp"
#include "viewer/platform/fonts.hpp"

namespace kerf::viewer {
namespace {

/// Empty if there is no node to adjust.
std::string edited_node_pointer(Workspace& workspace) {
  if (workspace.selection) return workspace.document().owner_of(*workspace.selected_path()).first;
  return workspace.built()->tree->children.size() == 1 ? workspace.document().owner_of({0}).first : "";
}

void draw_transform(Document& document, const std::string& node, const Bounds& subject) {
  const auto position = position_of(document, node);
  std::vector values{position.x, position.y, position.z};
  if (drag("Position", values, -limits::kMagnitude, limits::kMagnitude, grid_spacing(subject) / 100))
    move_to(document, node, {values[0], values[1], values[2]});
  if (document.has(node + "/matrix")) return;
  auto fields = node_types().common;
  std::erase_if(fields, [](const Field& field) { return field.key == "translate"; });
  draw_fields(document, node, fields);
}

void draw_material(Document& document, const std::string& node) {
  auto names = material_names(document);
  names.insert(names.begin(), document.has(node + "/path") ? "(its own)" : "(inherited)");
  const auto own = document.string(node + "/material");
  size_t chosen = own.empty() ? 0 : std::find(names.begin() + 1, names.end(), own) - names.begin();
  if (choose("Material", chosen, names)) set_material(document, node, chosen == 0 ? "" : names[chosen]);
  if (!document.has(node + "/material")) return;
  const auto material = member_pointer("/materials", document.string(node + "/material"));
  ImGui::SameLine();
  if (ImGui::SmallButton("...")) ImGui::OpenPopup("advanced");
  if (ImGui::BeginPopup("advanced")) {
    ImGui::PushItemWidth(11 * ImGui::GetFontSize());
    draw_fields(document, material, material_fields(), 0, true);
    ImGui::EndPopup();
  }
  draw_fields(document, material, material_fields());
}

std::optional<std::string> edit_text(const std::string& literal) {
  std::string plain;
  std::istringstream(literal) >> std::quoted(plain);
  with_glyphs(plain.c_str());
  plain.resize(plain.size() + 256);
  if (!ImGui::InputText("##value", plain.data(), plain.size())) return std::nullopt;
  std::ostringstream quoted;
  quoted << std::quoted(plain.c_str());
  return quoted.str();
}

std::optional<std::string> edit_numbers(const scad::Variable& variable, const std::string& literal) {
  auto numbers = scad::numbers_in(literal);
  const auto slider = variable.slider.value_or(scad::Variable::Slider{-limits::kMagnitude, 0, limits::kMagnitude});
  // As in the Customizer, what is written as a whole number is dragged as one. Any number may be typed over it.
  const bool is_whole = slider.step == 0 && slider.low == std::floor(slider.low) &&
                        (variable.value + literal).find_first_of(".eE") == std::string::npos;
  const double step = is_whole && ImGui::IsMouseDown(0) ? 1 : slider.step;
  const double speed = variable.slider ? (slider.high - slider.low) / 200 : is_whole ? 1.0 / 8 : 0;
  if (!drag("##value", numbers, slider.low, slider.high, speed, "%.15g", step)) return std::nullopt;
  return fmt::format(fmt::runtime(literal.starts_with('[') ? "[{}]" : "{}"), fmt::join(numbers, ", "));
}

/// The new literal, if it has been changed.
std::optional<std::string> edit_variable(const scad::Variable& variable, const std::string& literal) {
  if (const auto& choices = variable.choices; !choices.empty()) {
    std::vector<std::string> labels(choices.size());
    std::ranges::transform(choices, labels.begin(), &scad::Variable::Choice::label);
    size_t chosen = std::ranges::find(choices, literal, &scad::Variable::Choice::value) - choices.begin();
    return choose("##value", chosen, labels) ? std::optional(choices[chosen].value) : std::nullopt;
  }
  if (bool is_on = literal == "true"; is_on || literal == "false") {
    return ImGui::Checkbox("##value", &is_on) ? std::optional(is_on ? "true" : "false") : std::nullopt;
  }
  if (literal.starts_with('"')) return edit_text(literal);
  if (!scad::numbers_in(literal).empty()) return edit_numbers(variable, literal);
  note(literal);
  return std::nullopt;
}

}  // namespace

void draw_node_section(const ViewerContext& context) {
  auto& workspace = context.workspace;
  const auto node = edited_node_pointer(workspace);
  if (node.empty() || !section("Object", true, context.ui.preferences)) return;
  auto& document = workspace.document();
  ImGui::PushID(node.c_str());
  draw_material(document, node);
  for (const auto& type : node_types().types) {
    if (type.name == document.string(node + "/type")) draw_fields(document, node, type.fields);
  }
  draw_transform(document, node, workspace.built()->scene.subject);
  if (workspace.selected() != nullptr &&
      document.owner_of(*workspace.selected_path()).second != *workspace.selected_path())
    note("These are for the whole file.");
  ImGui::PopID();
}

void draw_variables_section(const ViewerContext& context) {
  auto& workspace = context.workspace;
  auto& document = workspace.document();
  const auto node = edited_node_pointer(workspace);
  const auto& files = workspace.built()->variables;
  const auto file = files.find(document.origin().parent_path() / document.string(node + "/path"));
  if (file == files.end() || file->second.empty() || !section("Parameters", true, context.ui.preferences)) return;
  const auto own = definitions_of(document, node);
  ImGui::PushID("variables");
  ImGui::PushItemWidth(7.5F * ImGui::GetFontSize());
  for (const auto& variable : file->second) {
    const auto given = value_among(workspace.definitions(), variable.name).value_or(variable.value);
    ImGui::PushID(variable.name.c_str());
    if (const auto changed = edit_variable(variable, value_among(own, variable.name).value_or(given)))
      define(document, node, variable.name, *changed);
    ImGui::SameLine(0, ImGui::GetStyle().ItemInnerSpacing.x);
    const bool is_own = value_among(own, variable.name).has_value();
    ImGui::TextColored(ImGui::GetStyleColorVec4(is_own ? ImGuiCol_CheckMark : ImGuiCol_Text), "%s",
                       variable.name.c_str());
    if (is_own && ImGui::IsItemClicked()) undefine(document, node, variable.name);
    const auto help =
        is_own ? fmt::format("Set here, whatever the file says. Click to go back to {}.", given) : variable.help;
    if (ImGui::IsItemHovered() && !help.empty()) ImGui::SetTooltip("%s", with_glyphs(help.c_str()));
    ImGui::PopID();
  }
  ImGui::PopItemWidth();
  ImGui::PopID();
}

}  // namespace kerf::viewer
