#include "viewer/tools/gizmos.hpp"

#include <imgui.h>

#include "session/edits.hpp"

namespace kerf::viewer {
namespace {

constexpr double kLengthInLines = 5;
/// An arrow that points more nearly at the eye would move too much too fast.
constexpr double kShortestShare = 0.2;

void add_handle(int axis, const glm::dvec3& base, const glm::dvec3& step, const Projection& projection,
                std::vector<Handle>& handles) {
  const double length = kLengthInLines * ImGui::GetFontSize();
  const double steps = length * projection.pixel_at(projection.depth_of(base)) / glm::length(step);
  const auto from = projection.place_of(base);
  const auto to = projection.place_of(base + steps * step);
  if (from && to && glm::distance(*from, *to) > kShortestShare * length)
    handles.push_back({axis, *from, *to, (*to - *from) / steps});
}

std::string selected_place(Workspace& work) { return work.document().owner_of(work.selection.value()).first; }

}  // namespace

std::vector<Handle> handles_of(Workspace& work, const Projection& projection, double time) {
  std::vector<Handle> handles;
  const auto& loaded = *work.loaded();
  if (const auto& cut = work.inspection.cut; cut && !loaded.scene.subject.empty()) {
    const auto middle = loaded.scene.subject.center();
    add_handle(Handle::kSection, middle - cut->height_of(middle) * cut->normal, cut->normal, projection, handles);
  }
  // What is inside a file is changed there.
  if (work.selected() == nullptr || work.document().owner_of(*work.selection).second != *work.selection) return handles;
  const NodePath parent(work.selection->begin(), work.selection->end() - 1);
  const auto frame = transform_at(*loaded.tree, parent, time) * spin_at(*work.selected(), time);
  const auto base = frame * glm::dvec4(position_of(work.document(), selected_place(work)), 1);
  for (int axis = 0; axis < 3; ++axis) add_handle(axis, base, frame[axis], projection, handles);
  return handles;
}

double value_of(const Handle& handle, Workspace& work) {
  if (handle.axis == Handle::kSection) return work.inspection.cut.value().offset;
  return position_of(work.document(), selected_place(work))[handle.axis];
}

void set_value(const Handle& handle, double value, Workspace& work) {
  if (handle.axis == Handle::kSection) {
    if (work.inspection.cut) work.inspection.cut->offset = value;
  } else if (work.selection) {
    auto position = position_of(work.document(), selected_place(work));
    position[handle.axis] = value;
    move_to(work.document(), selected_place(work), position);
  }
}

}  // namespace kerf::viewer
