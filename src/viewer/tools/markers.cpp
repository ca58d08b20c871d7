#include "viewer/tools/markers.hpp"

#include <fmt/core.h>
#include <imgui.h>

#include <numbers>

#include "analysis/check_text.hpp"
#include "viewer/panels/widgets.hpp"
#include "viewer/tools/gizmos.hpp"

namespace kerf::viewer {
namespace {

using Lines = std::vector<std::array<glm::dvec3, 2>>;

constexpr ImU32 kSelected = IM_COL32(255, 235, 70, 255);
constexpr ImU32 kShade = IM_COL32(10, 12, 16, 170);
constexpr std::array<ImU32, 4> kAxisColors{IM_COL32(240, 80, 80, 255), IM_COL32(100, 205, 90, 255),
                                           IM_COL32(90, 150, 255, 255), IM_COL32_WHITE};
constexpr int kMaxSides = 48;

ImDrawList& canvas() { return *ImGui::GetBackgroundDrawList(); }
ImVec2 at(const glm::dvec2& position) { return {static_cast<float>(position.x), static_cast<float>(position.y)}; }
float line_width() { return ImGui::GetFontSize() / 8; }

void draw_line(const glm::dvec2& from, const glm::dvec2& to, ImU32 color) {
  canvas().AddLine(at(from), at(to), kShade, 2 * line_width());
  canvas().AddLine(at(from), at(to), color, line_width());
}

void draw_label(const glm::dvec2& middle, const std::string& text) {
  const auto size = ImGui::CalcTextSize(text.c_str());
  const auto corner = glm::round(middle - glm::dvec2(size.x, size.y) / 2.0);
  const glm::dvec2 margin = glm::dvec2(0.4, 0.2) * double{ImGui::GetFontSize()};
  canvas().AddRectFilled(at(corner - margin), at(corner + glm::dvec2(size.x, size.y) + margin),
                         ImGui::GetColorU32(ImGuiCol_WindowBg), 4);
  canvas().AddText(at(corner), IM_COL32_WHITE, text.c_str());
}

void add_box(const Bounds& box, Lines& lines) {
  for (int corner = 0; corner < 8 && box.finite(); ++corner) {
    for (const int bit : {1, 2, 4}) {
      if ((corner & bit) == 0) lines.push_back({box.corner(corner), box.corner(corner | bit)});
    }
  }
}

/// `point` takes the cosine and sine of an angle.
void add_ring(int sides, const std::function<glm::dvec3(double, double)>& point, Lines& lines) {
  if (sides < 3 || sides > kMaxSides) sides = kMaxSides;
  const auto corner = [&](int i) {
    return point(std::cos(2 * std::numbers::pi * i / sides), std::sin(2 * std::numbers::pi * i / sides));
  };
  for (int i = 0; i < sides; ++i) lines.push_back({corner(i), corner(i + 1)});
}

Lines outline_of(const Node& node) {
  Lines lines;
  const auto add_level = [&](double radius, double z, int sides = 0) {
    add_ring(
        sides, [=](double c, double s) { return glm::dvec3(radius * c, radius * s, z); }, lines);
  };
  if (const auto* sphere = std::get_if<Sphere>(&node.shape)) {
    add_level(sphere->radius, 0);
    add_ring(
        0, [&](double c, double s) { return sphere->radius * glm::dvec3(c, 0, s); }, lines);
    add_ring(
        0, [&](double c, double s) { return sphere->radius * glm::dvec3(0, c, s); }, lines);
  } else if (const auto* cone = std::get_if<Cone>(&node.shape)) {
    const int sides = cone->facets.degrees == 360 ? cone->facets.count : 0;
    add_level(cone->radius, cone->bottom, sides);
    add_level(cone->top_radius, cone->top, sides);
    const size_t count = lines.size() / 2;
    for (size_t i = 0; i<count; i += count> 8 ? count / 4 + (count % 4 > 0 ? 1 : 0) : 1)
      lines.push_back({lines[i][0], lines[count + i][0]});
  } else if (const auto* torus = std::get_if<Torus>(&node.shape)) {
    for (const double side : {-torus->tube_radius, torus->tube_radius}) {
      add_level(torus->radius + side, 0);
      add_level(torus->radius, side);
    }
  } else {
    add_box(finite_bounds({.shape = node.shape, .children = node.children}), lines);
  }
  return lines;
}

void draw_outline(const Lines& lines, const glm::dmat4& placed, const Projection& projection) {
  const double nearest = 1e-2 * glm::distance(projection.camera.eye, projection.camera.target);
  for (const auto color : {kShade, kSelected}) {
    for (const auto& line : lines) {
      glm::dvec3 near = placed * glm::dvec4(line[0], 1);
      glm::dvec3 far = placed * glm::dvec4(line[1], 1);
      if (projection.depth_of(near) > projection.depth_of(far)) std::swap(near, far);
      const double low = projection.depth_of(near);
      const double high = projection.depth_of(far);
      if (high <= nearest) continue;
      if (low < nearest) near = glm::mix(near, far, (nearest - low) / (high - low));
      canvas().AddLine(at(projection.project(near).value()), at(projection.project(far).value()), color,
                       line_width() * (color == kShade ? 2.0F : 1.0F));
    }
  }
}

void draw_handle(const Gizmo& handle) {
  const auto color = kAxisColors.at(handle.axis);
  draw_line(handle.base, handle.tip, color);
  canvas().AddCircleFilled(at(handle.tip), 4 * line_width(), kShade);
  canvas().AddCircleFilled(at(handle.tip), 3.2F * line_width(), color);
}

void draw_measurement(const std::vector<glm::dvec3>& points, const Projection& projection,
                      double millimeters_per_unit) {
  std::vector<glm::dvec2> positions;
  for (const auto& point : points) {
    if (const auto position = projection.project(point)) positions.push_back(*position);
  }
  if (positions.size() == 2) draw_line(positions[0], positions[1], kSelected);
  for (const auto& position : positions) {
    canvas().AddCircleFilled(at(position), 2.6F * line_width(), kShade);
    canvas().AddCircleFilled(at(position), 1.8F * line_width(), kSelected);
  }
  if (positions.size() < 2) return;
  // Rounded to four significant digits of the distance.
  const double distance = millimeters_per_unit * glm::distance(points[0], points[1]);
  const int decimals = std::clamp(3 - static_cast<int>(std::floor(std::log10(distance + 1e-12))), 0, 9);
  const auto way = millimeters_per_unit * glm::abs(points[1] - points[0]);
  draw_label(
      {(positions[0].x + positions[1].x) / 2, std::min(positions[0].y, positions[1].y) - 2 * ImGui::GetFontSize()},
      fmt::format("{1:.{0}f}\nx {2:.{0}f}   y {3:.{0}f}   z {4:.{0}f}", decimals, distance, way.x, way.y, way.z));
}

void draw_clashes(const CheckReport& report, const Projection& projection, double millimeters_per_unit) {
  for (const auto& clash : report.clashes) {
    const auto position = projection.project(glm::dvec3(clash.at[0], clash.at[1], clash.at[2]) / millimeters_per_unit);
    if (!position) continue;
    canvas().AddCircle(at(*position), 9 * line_width(), kShade, 0, 2.5F * line_width());
    canvas().AddCircle(at(*position), 9 * line_width(), kClashColor, 0, 1.5F * line_width());
  }
}

/// At the top. Without a check it is that of a box that may be larger than what the booleans leave.
void draw_size(const Scene& scene, const CheckReport* report, const Projection& projection) {
  if (!scene.subject.finite()) return;
  const auto size = scene.millimeters_per_unit * scene.subject.size();
  const auto label =
      report != nullptr ? size_of(*report) : fmt::format("within {:.4g} × {:.4g} × {:.4g}", size.x, size.y, size.z);
  draw_label({projection.window.x / 2, 1.6 * ImGui::GetFontSize()},
             label + (scene.millimeters_per_unit == 1 ? "" : " mm"));
}

/// Bottom right. The scale bar is true at the target's distance.
void draw_axes_and_scale(const Projection& projection, std::optional<double> grid, double millimeters_per_unit) {
  const double line = ImGui::GetFontSize();
  const auto origin = projection.window - 3.6 * line;
  for (int axis = 0; axis < 3; ++axis) {
    const glm::dvec2 way(projection.axes.right[axis], -projection.axes.up[axis]);
    if (glm::length(way) < 0.1) continue;
    draw_line(origin, origin + 2 * line * way, kAxisColors.at(axis));
    const auto letter = origin + 2 * line * way + 0.7 * line * glm::normalize(way) - line * glm::dvec2(0.3, 0.5);
    canvas().AddText(at(letter + 1.0), kShade, std::array{"X", "Y", "Z"}.at(axis));
    canvas().AddText(at(letter), kAxisColors.at(axis), std::array{"X", "Y", "Z"}.at(axis));
  }
  const double pixel = millimeters_per_unit * projection.pixel_size_at(projection.depth_of(projection.camera.target));
  const double decade = std::pow(10, std::floor(std::log10(8 * line * pixel)));
  const double fits = 8 * line * pixel / decade;
  const double length = decade * (fits >= 5 ? 5 : fits >= 2 ? 2 : 1);
  const auto end = projection.window - line * glm::dvec2(8, 1.3);
  const auto start = end - glm::dvec2(length / pixel, 0);
  draw_line(start, end, IM_COL32_WHITE);
  draw_label((start + end) / 2.0 - glm::dvec2(0, 1.1 * line),
             fmt::format("{:g}", length) + (grid ? fmt::format("  (grid {:g})", millimeters_per_unit * *grid) : ""));
}

}  // namespace

void Markers::draw(const ViewerContext& context, const Projection& projection, double time, bool has_panels,
                   const CheckReport* report) {
  auto& workspace = context.workspace;
  const auto& built = *workspace.built();
  const double millimeters = built.scene.millimeters_per_unit;
  draw_measurement(workspace.measured, projection, millimeters);
  if (!has_panels) return;
  if (const auto* node = workspace.selected()) {
    if (node != outlined_ || tree_ != built.tree) outline_ = outline_of(*node);
    std::tie(outlined_, tree_) = std::pair(node, built.tree);
    draw_outline(outline_, transform_at(*built.tree, *workspace.selected_path(), time), projection);
  }
  if (!context.ui.measuring) std::ranges::for_each(gizmos_of(workspace, projection, time), draw_handle);
  if (report != nullptr && workspace.inspection.explosion == 0) draw_clashes(*report, projection, millimeters);
  draw_size(built.scene, report, projection);
  if (context.ui.preferences.axes) {
    draw_axes_and_scale(projection,
                        workspace.inspection.grid ? std::optional(grid_spacing(built.scene.subject)) : std::nullopt,
                        millimeters);
  }
}

}  // namespace kerf::viewer
