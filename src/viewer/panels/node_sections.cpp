#include "viewer/panels/node_sections.hpp"

#include <fmt/format.h>
#include <imgui.h>

#include <algorithm>
#include <iomanip>
#include <sstream>

#include "scene/limits.hpp"
#include "session/edits.hpp"
#include "session/tree_rows.hpp"
#include "viewer/panels/widgets.hpp"
#include "viewer/platform/fonts.hpp"

namespace kerf::viewer {
namespace {

using enum Field::Kind;

/// Empty if there is no node to adjust.
std::string place_of_subject(Workspace& work) {
  if (work.selection) return work.document().owner_of(*work.selection).first;
  return work.loaded()->tree->children.size() == 1 ? work.document().owner_of({0}).first : "";
}

void draw_shape(edit::Document& document, const std::string& node) {
  static const std::array<Field, 5> kSizes{{{"Size", "size", {1, 1, 1}, length},
                                            {"Radius", "radius", {1}, length},
                                            {"Top radius", "top_radius", {0}, amount},
                                            {"Tube radius", "tube_radius", {1}, length},
                                            {"Height", "height", {1}, length}}};
  for (const auto& field : kSizes) {
    if (document.has(node + "/" + field.key) || (field.kind == amount && document.string(node + "/type") == "cone"))
      draw_field(document, node, field);
  }
}

void draw_place(edit::Document& document, const std::string& node, const Bounds& subject) {
  const auto position = position_of(document, node);
  std::vector values{position.x, position.y, position.z};
  if (drag("Place", values, -limits::kMagnitude, limits::kMagnitude, edit::grid_spacing(subject) / 100))
    move_to(document, node, {values[0], values[1], values[2]});
  if (document.has(node + "/matrix")) return;
  draw_field(document, node, {"Turn", "rotate", {0, 0, 0}, number, 1});
  draw_field(document, node, {"Scale", "scale", {1, 1, 1}, factor});
}

void draw_material(edit::Document& document, const std::string& node) {
  auto names = material_names(document);
  names.insert(names.begin(), document.has(node + "/path") ? "(its own)" : "(inherited)");
  const auto own = document.string(node + "/material");
  size_t chosen = own.empty() ? 0 : std::find(names.begin() + 1, names.end(), own) - names.begin();
  if (choose("Material", chosen, names)) set_material(document, node, chosen == 0 ? "" : names[chosen]);
  if (!document.has(node + "/material")) return;
  const auto material = edit::member_place("/materials", document.string(node + "/material"));
  for (const auto& field : std::array<Field, 5>{{{"Color", "color", {1, 1, 1}, color},
                                                 {"Metallic", "metallic", {0}, share},
                                                 {"Roughness", "roughness", {0.5}, share},
                                                 {"Clear", "transmission", {0}, share},
                                                 {"Glow", "emission", {0, 0, 0}, amount}}}) {
    draw_field(document, material, field);
  }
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

std::optional<std::string> edit_numbers(const openscad::Variable& variable, const std::string& literal) {
  auto numbers = openscad::numbers_in(literal);
  const auto slider = variable.slider.value_or(openscad::Variable::Slider{-limits::kMagnitude, 0, limits::kMagnitude});
  // As in the Customizer, what is written as a whole number is dragged as one. Any number may be typed over it.
  const bool is_whole = slider.step == 0 && slider.low == std::floor(slider.low) &&
                        (variable.value + literal).find_first_of(".eE") == std::string::npos;
  const double step = is_whole && ImGui::IsMouseDown(0) ? 1 : slider.step;
  const double speed = variable.slider ? (slider.high - slider.low) / 200 : is_whole ? 1.0 / 8 : 0;
  if (!drag("##value", numbers, slider.low, slider.high, speed, "%.15g", step)) return std::nullopt;
  return fmt::format(fmt::runtime(literal.starts_with('[') ? "[{}]" : "{}"), fmt::join(numbers, ", "));
}

/// The new literal, if it has been changed.
std::optional<std::string> edit_variable(const openscad::Variable& variable, const std::string& literal) {
  if (const auto& choices = variable.choices; !choices.empty()) {
    std::vector<std::string> labels(choices.size());
    std::ranges::transform(choices, labels.begin(), &openscad::Variable::Choice::label);
    size_t chosen = std::ranges::find(choices, literal, &openscad::Variable::Choice::value) - choices.begin();
    return choose("##value", chosen, labels) ? std::optional(choices[chosen].value) : std::nullopt;
  }
  if (bool is_on = literal == "true"; is_on || literal == "false") {
    return ImGui::Checkbox("##value", &is_on) ? std::optional(is_on ? "true" : "false") : std::nullopt;
  }
  if (literal.starts_with('"')) return edit_text(literal);
  if (!openscad::numbers_in(literal).empty()) return edit_numbers(variable, literal);
  note(literal);
  return std::nullopt;
}

}  // namespace

void draw_node_section(const Desk& desk) {
  auto& work = desk.work;
  const auto node = place_of_subject(work);
  if (node.empty() || !section("Object", true, desk.settings.kept)) return;
  auto& document = work.document();
  ImGui::PushID(node.c_str());
  draw_material(document, node);
  draw_shape(document, node);
  draw_place(document, node, work.loaded()->scene.subject);
  if (work.selected() != nullptr && document.owner_of(*work.selection).second != *work.selection)
    note("These are for the whole file.");
  ImGui::PopID();
}

void draw_variables_section(const Desk& desk) {
  auto& work = desk.work;
  auto& document = work.document();
  const auto node = place_of_subject(work);
  const auto& files = work.loaded()->variables;
  const auto file = files.find(document.origin().parent_path() / document.string(node + "/path"));
  if (file == files.end() || file->second.empty() || !section("Parameters", true, desk.settings.kept)) return;
  const auto own = definitions_of(document, node);
  ImGui::PushID("variables");
  ImGui::PushItemWidth(7.5F * ImGui::GetFontSize());
  for (const auto& variable : file->second) {
    const auto given = edit::value_among(work.definitions(), variable.name).value_or(variable.value);
    ImGui::PushID(variable.name.c_str());
    if (const auto changed = edit_variable(variable, edit::value_among(own, variable.name).value_or(given)))
      define(document, node, variable.name, *changed);
    ImGui::SameLine(0, ImGui::GetStyle().ItemInnerSpacing.x);
    const bool is_own = edit::value_among(own, variable.name).has_value();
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
