#include "viewer/panels/outliner.hpp"

#include <imgui.h>

#include <algorithm>
#include <utility>

#include "viewer/panels/widgets.hpp"
#include "viewer/platform/fonts.hpp"

namespace kerf::viewer {
namespace {

constexpr int kDeepestIndent = 8;

void draw_arrow(ImVec2 corner, bool is_open) {
  const float line = ImGui::GetFontSize();
  const auto point = [&](float along, float across) {
    return ImVec2(corner.x + line * (is_open ? across : along), corner.y + line * (is_open ? along : across));
  };
  ImGui::GetWindowDrawList()->AddTriangleFilled(point(0.3F, 0.25F), point(0.7F, 0.5F), point(0.3F, 0.75F),
                                                ImGui::GetColorU32(ImGuiCol_TextDisabled));
}

}  // namespace

void Outliner::refresh(const Workspace& workspace) {
  const auto& built = *workspace.built();
  const auto rows = [&] {
    std::set<NodePath> paths;
    for (const auto id : open_) paths.insert(built.ids->path_of(id).value_or(NodePath()));
    return rows_of(*built.tree, paths);
  };
  if (!tree_ || origin_ != built.request.file) {
    origin_ = built.request.file;
    open_.clear();
    // Start with the first two levels open where they have a single row.
    for (int level = 0; level < 2; ++level) {
      if (const auto shown = rows(); std::ssize(shown) == level + 1) open_.insert(built.ids->id_of(shown.back().path));
    }
  }
  is_stale_ |= std::exchange(tree_, built.tree) != built.tree;
  const bool reveals = std::exchange(revealed_, workspace.selection) != workspace.selection && workspace.selection;
  for (auto above = reveals ? *workspace.selected_path() : NodePath(); above.size() > 1;) {
    above.pop_back();
    is_stale_ |= open_.insert(built.ids->id_of(above)).second;
  }
  if (std::exchange(is_stale_, false)) rows_ = rows();
  if (reveals) scroll_to_ = std::ranges::find(rows_, *workspace.selected_path(), &Row::path) - rows_.begin();
}

void Outliner::draw_row(const Row& row, Workspace& workspace, int least_depth) {
  const float line = ImGui::GetFontSize();
  const float indent = 0.8F * line * static_cast<float>(std::clamp(row.depth - least_depth, 0, kDeepestIndent));
  const auto corner = ImGui::GetCursorScreenPos();
  const auto id = workspace.built()->ids->id_of(row.path);
  const bool branches = !row.node->children.empty();
  if (ImGui::Selectable("##row", workspace.selection == id, ImGuiSelectableFlags_AllowDoubleClick)) {
    const bool on_arrow = ImGui::GetMousePos().x < corner.x + indent + line;
    if (branches && (on_arrow || ImGui::IsMouseDoubleClicked(0))) {
      if (open_.erase(id) == 0) open_.insert(id);
      is_stale_ = true;
    } else {
      revealed_ = workspace.selection = id;
    }
  }
  if (const auto source = ImGui::IsItemHovered() ? to_string(workspace.source_of(row.path)) : ""; !source.empty())
    ImGui::SetTooltip("%s", with_glyphs(source.c_str()));
  if (branches) draw_arrow({corner.x + indent, corner.y}, open_.contains(id));
  ImGui::GetWindowDrawList()->AddText(
      {corner.x + indent + line, corner.y},
      ImGui::GetColorU32(ImGuiCol_Text, is_hidden(row.path, workspace.built()->inspection) ? 0.35F : 1),
      with_glyphs(label_of(row).c_str()));
}

void Outliner::draw(Workspace& workspace, Rect area) {
  refresh(workspace);
  const float step = ImGui::GetTextLineHeightWithSpacing();
  const float padding = 2 * ImGui::GetStyle().WindowPadding.y;
  const float height = std::min(static_cast<float>(area.size().y), static_cast<float>(rows_.size()) * step + padding);
  if (rows_.empty() || height < step + padding) return;
  area.high.y = area.low.y + height;
  begin_docked("tree", area);
  ImGui::PushStyleColor(ImGuiCol_Header, ImGui::GetColorU32(ImGuiCol_SliderGrab, 0.7F));
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(rows_.size()), step);
  while (clipper.Step()) {
    // A deep part of the tree slides to the left.
    const auto first = rows_.begin() + clipper.DisplayStart;
    const auto last = rows_.begin() + clipper.DisplayEnd;
    const int least_depth =
        first == last ? 0 : std::max(std::ranges::min_element(first, last, {}, &Row::depth)->depth - 2, 0);
    for (auto row = first; row != last; ++row) {
      ImGui::PushID(static_cast<int>(row - rows_.begin()));
      draw_row(*row, workspace, least_depth);
      ImGui::PopID();
    }
  }
  if (const auto row = std::exchange(scroll_to_, std::nullopt))
    ImGui::SetScrollY(static_cast<float>(*row) * step - height / 2);
  ImGui::PopStyleColor();
  ImGui::End();
}

}  // namespace kerf::viewer
