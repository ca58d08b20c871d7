#include "viewer/panels/node_sections.hpp"

#include <fmt/format.h>
#include <imgui.h>

#include <algorithm>

#include "loading/format.hpp"
#include "scene/limits.hpp"
#include "session/edits.hpp"
#include "session/tree_rows.hpp"
#include "viewer/actions.hpp"
#include "viewer/panels/widgets.hpp"

namespace kerf::viewer {
namespace {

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

}  // namespace kerf::viewer
