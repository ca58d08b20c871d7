#include "viewer/tools/view_cube.hpp"

#include <imgui.h>

#include "viewer/actions.hpp"
#include "viewer/panels/widgets.hpp"

namespace kerf::viewer {
namespace {

/// Beyond this share of a face's half width, a click means its edge.
constexpr double kFaceShare = 0.62;
constexpr std::array<std::array<const char*, 2>, 3> kFaceNames{
    {{"Left", "Right"}, {"Front", "Back"}, {"Bottom", "Top"}}};

/// The cube from -1 to 1, in a parallel projection.
struct CubeView {
  CameraAxes axes;
  glm::dvec2 center;
  double scale;

  [[nodiscard]] ImVec2 project(const glm::dvec3& point) const {
    const glm::vec2 at = center + scale * glm::dvec2(glm::dot(point, axes.right), -glm::dot(point, axes.up));
    return {at.x, at.y};
  }

  /// Where the pointer is on a face's plane.
  [[nodiscard]] glm::dvec3 pointer_on(const glm::dvec3& normal) const {
    const auto offset = (glm::dvec2(ImGui::GetMousePos().x, ImGui::GetMousePos().y) - center) / scale;
    const auto through = offset.x * axes.right - offset.y * axes.up;
    return through + (1 - glm::dot(through, normal)) / glm::dot(axes.forward, normal) * axes.forward;
  }

  /// `box` is flat along that axis.
  void fill(const Bounds& box, int axis, ImU32 color, ImU32 outline) const {
    const int u = 1 << (axis + 1) % 3;
    const int v = 1 << (axis + 2) % 3;
    const std::array corners{project(box.corner(0)), project(box.corner(u)), project(box.corner(u | v)),
                             project(box.corner(v))};
    ImGui::GetWindowDrawList()->AddConvexPolyFilled(corners.data(), corners.size(), color);
    ImGui::GetWindowDrawList()->AddPolyline(corners.data(), corners.size(), outline, ImDrawFlags_Closed, 1);
  }
};

/// Returns the direction that the pointer chooses on it, if any.
std::optional<glm::dvec3> draw_face(const CubeView& view, int axis, bool is_hovered) {
  const double sign = view.axes.forward[axis] < 0 ? 1 : -1;
  const double facing = std::abs(view.axes.forward[axis]);
  if (facing < 0.02) return std::nullopt;
  const auto normal = sign * glm::dmat3(1)[axis];
  const auto across = 1.0 - glm::abs(normal);
  const auto gray = static_cast<int>(150 + 80 * facing);
  view.fill({normal - across, normal + across}, axis, IM_COL32(gray, gray + 4, gray + 12, 255),
            IM_COL32(70, 76, 88, 255));

  std::optional<glm::dvec3> chosen;
  if (const auto point = view.pointer_on(normal); is_hovered && max_component(glm::abs(point)) <= 1 + 1e-9) {
    chosen = glm::sign(point) * glm::step(kFaceShare, glm::abs(point));
    const auto middle = normal + across * *chosen * (1 + kFaceShare) / 2.0;
    const auto half = across * glm::mix(glm::dvec3(kFaceShare), glm::dvec3(1 - kFaceShare) / 2.0, glm::abs(*chosen));
    view.fill({middle - half, middle + half}, axis, ImGui::GetColorU32(ImGuiCol_CheckMark), 0);
  }
  const char* name = kFaceNames.at(axis).at(sign > 0 ? 1 : 0);
  const auto size = ImGui::CalcTextSize(name);
  const auto at = view.project(normal);
  if (facing > 0.4) {
    ImGui::GetWindowDrawList()->AddText(nullptr, 0.8F * ImGui::GetFontSize(),
                                        {std::round(at.x - 0.4F * size.x), std::round(at.y - 0.4F * size.y)},
                                        IM_COL32(30, 34, 42, 255), name);
  }
  return chosen;
}

}  // namespace

void draw_view_cube(const ViewerContext& context) {
  const double side = 6.6 * ImGui::GetFontSize();
  const auto& free = context.ui.layout.free;
  const Rect area{{free.high.x - 1.1 * side, free.low.y + 0.05 * side},
                  {free.high.x - 0.1 * side, free.low.y + 1.05 * side}};
  auto& camera = context.settings.view.camera;
  const CubeView view{axes_of(camera), area.center(), side / 3.9};
  begin_docked("view cube", area, Fill::all, ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoScrollbar);
  for (int axis = 0; axis < 3; ++axis) {
    const auto chosen = draw_face(view, axis, ImGui::IsWindowHovered());
    if (!chosen || !ImGui::IsMouseClicked(0)) continue;
    camera.eye = camera.target + glm::distance(camera.eye, camera.target) * glm::normalize(*chosen);
    camera.up = {0, 0, 1};
    frame_all(context);
  }
  ImGui::End();
}

}  // namespace kerf::viewer
