#include "viewer/tools/gizmos.hpp"

#include <imgui.h>

#include "session/edits.hpp"

namespace kerf::viewer {
namespace {

constexpr double kLengthInLines = 5;
/// An arrow that points more directly at the eye would be too sensitive to drag.
constexpr double kShortestShare = 0.2;

void add_handle(int axis, const glm::dvec3& base, const glm::dvec3& step, const Projection& projection,
                std::vector<Gizmo>& handles) {
  const double length = kLengthInLines * ImGui::GetFontSize();
  const double steps = length * projection.pixel_size_at(projection.depth_of(base)) / glm::length(step);
  const auto from = projection.project(base);
  const auto to = projection.project(base + steps * step);
  if (from && to && glm::distance(*from, *to) > kShortestShare * length)
    handles.push_back({axis, *from, *to, (*to - *from) / steps});
}

std::string selected_pointer(Workspace& workspace) {
  return workspace.document().owner_of(*workspace.selected_path()).first;
}

}  // namespace

std::vector<Gizmo> gizmos_of(Workspace& workspace, const Projection& projection, double time) {
  std::vector<Gizmo> handles;
  const auto& built = *workspace.built();
  if (const auto& cut = workspace.inspection.cut; cut && !built.scene.subject.empty()) {
    const auto middle = built.scene.subject.center();
    add_handle(Gizmo::kSection, middle - cut->height_of(middle) * cut->normal, cut->normal, projection, handles);
  }
  // A node inside an included file must be edited in that file.
  if (workspace.selected() == nullptr ||
      workspace.document().owner_of(*workspace.selected_path()).second != *workspace.selected_path())
    return handles;
  auto parent = *workspace.selected_path();
  parent.pop_back();
  const auto frame = transform_at(*built.tree, parent, time) * spin_at(*workspace.selected(), time);
  const auto base = frame * glm::dvec4(position_of(workspace.document(), selected_pointer(workspace)), 1);
  for (int axis = 0; axis < 3; ++axis) add_handle(axis, base, frame[axis], projection, handles);
  return handles;
}

double value_of(const Gizmo& handle, Workspace& workspace) {
  if (handle.axis == Gizmo::kSection) return workspace.inspection.cut.value().offset;
  return position_of(workspace.document(), selected_pointer(workspace))[handle.axis];
}

void set_value(const Gizmo& handle, double value, Workspace& workspace) {
  if (handle.axis == Gizmo::kSection) {
    if (workspace.inspection.cut) workspace.inspection.cut->offset = value;
  } else if (workspace.selection) {
    auto position = position_of(workspace.document(), selected_pointer(workspace));
    position[handle.axis] = value;
    move_to(workspace.document(), selected_pointer(workspace), position);
  }
}

}  // namespace kerf::viewer
