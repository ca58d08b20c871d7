#include "viewer/tools/markers.hpp"

#include <fmt/core.h>
#include <imgui.h>

#include <numbers>

#include "analysis/check/text.hpp"
#include "analysis/measuring.hpp"
#include "viewer/panels/measure_section.hpp"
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

void draw_landmark(const Landmark& landmark, const Projection& projection, const ViewerContext& context) {
  const auto position = projection.project(landmark.point);
  if (!position) return;
  const double pixel = projection.pixel_size_at(projection.depth_of(landmark.point));
  const double radius = landmark.diameter > 0 ? landmark.diameter / 2 : 0.8 * ImGui::GetFontSize() * pixel;
  const auto axis = landmark.kind == Landmark::Kind::ball ? projection.axes.forward : landmark.direction;
  Lines lines;
  if (landmark.diameter > 0 || landmark.kind == Landmark::Kind::face) {
    const auto u = glm::normalize(glm::cross(axis, glm::dmat3(1)[std::abs(axis.x) < 0.5 ? 0 : 1]));
    add_ring(
        0, [&](double c, double s) { return radius * (c * u + s * glm::cross(axis, u)); }, lines);
  }
  const auto reach = 1.6 * ImGui::GetFontSize() * pixel * landmark.direction;
  if (reach != glm::dvec3(0)) lines.push_back({landmark.kind == Landmark::Kind::face ? glm::dvec3(0) : -reach, reach});
  draw_outline(lines, translation(landmark.point), projection);
  canvas().AddCircleFilled(at(*position), 2.6F * line_width(), kShade);
  canvas().AddCircleFilled(at(*position), 1.8F * line_width(), kSelected);
  if (landmark.diameter > 0)
    draw_label(*position + glm::dvec2(0, std::min(radius / pixel, 80.0) + 1.4 * ImGui::GetFontSize()),
               "Ø " + length_text(landmark.diameter, context));
}

void draw_measurement(const Projection& projection, const ViewerContext& context) {
  const auto& picked = context.workspace.measured;
  for (const auto& landmark : picked) draw_landmark(landmark, projection, context);
  if (picked.size() < 2) return;
  const auto measurement = measure(picked[0], picked[1]);
  draw_outline({measurement.ends}, glm::dmat4(1), projection);
  if (const auto middle = projection.project((measurement.ends[0] + measurement.ends[1]) / 2.0)) {
    draw_label(*middle - glm::dvec2(0, 1.4 * ImGui::GetFontSize()), measurement.degrees
                                                                        ? format_figure(*measurement.degrees, 4) + "°"
                                                                        : length_text(measurement.distance(), context));
  }
}

/// `place` is in millimeters.
void draw_circle(const CheckReport::Point& place, ImU32 color, const Projection& projection, const Scene& scene) {
  const auto position = projection.project(as_vector(place) / scene.millimeters_per_unit);
  if (!position) return;
  canvas().AddCircle(at(*position), 9 * line_width(), kShade, 0, 2.5F * line_width());
  canvas().AddCircle(at(*position), 9 * line_width(), color, 0, 1.5F * line_width());
}

/// Along the two sides that are nearest to the eye, where the model hides none.
void draw_bed_numbers(const PrintBed& bed, const Projection& projection, double millimeters_per_unit) {
  const auto& eye = projection.camera.eye;
  if (eye.z <= bed.height) return;
  const double line = ImGui::GetFontSize();
  std::vector<glm::dvec2> taken;
  for (const int along : {0, 1}) {
    const int across = 1 - along;
    const bool is_beside = eye[across] < bed.low[across] || eye[across] > bed.high[across];
    if (!is_beside && projection.axes.forward.z > -0.9) continue;
    const bool is_low = eye[across] <= (bed.low[across] + bed.high[across]) / 2 + 1e-6 * bed.spacing;
    for (auto i = std::llround(bed.low[along] / bed.spacing); i <= std::llround(bed.high[along] / bed.spacing); ++i) {
      glm::dvec3 point(is_low ? bed.low : bed.high, bed.height);
      point[along] = static_cast<double>(i) * bed.spacing;
      point[across] += (is_low ? -1.3 : 1.3) * line * projection.pixel_size_at(projection.depth_of(point));
      const auto position = projection.project(point);
      const auto crowds = [&](const glm::dvec2& other) { return glm::distance(other, *position) < 2 * line; };
      if (!position || std::ranges::any_of(taken, crowds)) continue;
      taken.push_back(*position);
      const auto number = format_figure(millimeters_per_unit * point[along], 9);
      const auto size = ImGui::CalcTextSize(number.c_str());
      canvas().AddText(at(glm::round(*position - glm::dvec2(size.x, size.y) / 2.0)), IM_COL32(235, 238, 245, 210),
                       number.c_str());
    }
  }
}

/// In the bottom corners. The scale bar is true at the target's distance.
void draw_axes_and_scale(const Projection& projection, const ViewerContext& context) {
  const double line = ImGui::GetFontSize();
  const auto& free = context.ui.layout.free;
  const auto origin = glm::dvec2(free.low.x, free.high.y) + 3.4 * line * glm::dvec2(1, -1);
  for (int axis = 0; axis < 3; ++axis) {
    const glm::dvec2 way(projection.axes.right[axis], -projection.axes.up[axis]);
    if (glm::length(way) < 0.1) continue;
    draw_line(origin, origin + 2 * line * way, kAxisColors.at(axis));
    const auto letter = origin + 2 * line * way + 0.7 * line * glm::normalize(way) - line * glm::dvec2(0.3, 0.5);
    canvas().AddText(at(letter + 1.0), kShade, std::array{"X", "Y", "Z"}.at(axis));
    canvas().AddText(at(letter), kAxisColors.at(axis), std::array{"X", "Y", "Z"}.at(axis));
  }
  const double pixel = context.workspace.built()->scene.millimeters_per_unit *
                       projection.pixel_size_at(projection.depth_of(projection.camera.target));
  const double decade = std::pow(10, std::floor(std::log10(8 * line * pixel)));
  const double fits = 8 * line * pixel / decade;
  const double length = decade * (fits >= 5 ? 5 : fits >= 2 ? 2 : 1);
  const auto end = free.high - line * glm::dvec2(1.6, 1.1);
  const auto start = end - glm::dvec2(length / pixel, 0);
  draw_line(start, end, IM_COL32_WHITE);
  draw_label((start + end) / 2.0 - glm::dvec2(0, 1.1 * line), fmt::format("{:g}{}", length, context.unit()));
}

}  // namespace

void Markers::draw(const ViewerContext& context, const Projection& projection, const View& shown, bool has_panels,
                   const CheckPanel& check) {
  auto& workspace = context.workspace;
  const auto& built = *workspace.built();
  canvas().PushClipRect(at(projection.picture.low), at(projection.picture.high));
  if (shown.bed) draw_bed_numbers(*shown.bed, projection, built.scene.millimeters_per_unit);
  draw_measurement(projection, context);
  if (const auto* node = has_panels ? workspace.selected() : nullptr) {
    if (node != outlined_ || tree_ != built.tree) outline_ = outline_of(*node);
    std::tie(outlined_, tree_) = std::pair(node, built.tree);
    draw_outline(outline_, transform_at(*built.tree, *workspace.selected_path(), shown.time), projection);
  }
  if (has_panels && !context.ui.measuring)
    std::ranges::for_each(gizmos_of(workspace, projection, shown.time), draw_handle);
  if (has_panels && check.report() != nullptr && workspace.inspection.explosion == 0) {
    for (const auto& clash : check.report()->clashes) draw_circle(clash.at, kErrorColor, projection, built.scene);
    if (const auto& place = check.visited_place()) draw_circle(*place, kSelected, projection, built.scene);
  }
  if (has_panels && context.ui.preferences.axes) draw_axes_and_scale(projection, context);
  canvas().PopClipRect();
}

}  // namespace kerf::viewer
