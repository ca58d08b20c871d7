#include "scad_geometry/revolve.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/matrix_transform.hpp>

#include "modeling/region.hpp"
#include "modeling/sweeps.hpp"
#include "scad_geometry/meshes.hpp"
#include "scad_geometry/trapezoids.hpp"
#include "scene/cropping.hpp"
#include "scene/degrees.hpp"

namespace kerf::scad {
namespace {

/// The rounding error of a zero at six digits, relative to the radius.
constexpr double kOnAxis = 1e-5;
/// A larger profile is more likely an endless cutter, whose bore is meant.
constexpr double kLargestRoundedRadius = 100;
/// A faceted solid with more faces than this is made of cones, whose cost does not depend on their facets.
constexpr size_t kMaxMeshFaces = 2'000'000;
const glm::dmat4 kIdentity(1);

/// A trapezoid sweeps one cone less another.
NodePtr ring_of(const Trapezoid& trapezoid, Facets facets) {
  const auto& [bottom, top] = trapezoid;
  const auto cone = [&, z = glm::dvec2(bottom.y, top.y)](double radius, double top_radius) {
    if (std::max(radius, top_radius) <= 0) return make_node({.shape = CsgOp::unite});
    return make_node({.shape = Cone{std::max(radius, 0.0), std::max(top_radius, 0.0), z[0], z[1], facets}});
  };
  return make_node(
      {.shape = CsgOp::subtract, .children = {cone(bottom.right, top.right), cone(bottom.left, top.left)}});
}

NodePtr rings_of(Figure figure, double radius, const glm::dvec2& heights, Facets facets, const std::stop_token& stop) {
  // Parts that reach across the axis are cut off there.
  Figure half_plane{
      .outlines = {{{0, heights[0]}, {2 * radius, heights[0]}, {2 * radius, heights[1]}, {0, heights[1]}}}};
  Figure clipped{.combine = CsgOp::intersect};
  clipped.parts.push_back(std::move(figure));
  clipped.parts.push_back(std::move(half_plane));
  Node rings{.shape = CsgOp::unite};
  for (const auto& trapezoid : trapezoids_of(clipped, stop)) rings.children.push_back(ring_of(trapezoid, facets));
  return make_node(std::move(rings));
}

size_t corner_count(const Figure& figure) {
  size_t count = 0;
  for (const auto& outline : figure.outlines) count += outline.size();
  for (const auto& part : figure.parts) count += corner_count(part);
  return count;
}

/// Sutherland-Hodgman clipping, to the side of a line across `axis` that `side` points to.
Outline clip_outline(const Outline& outline, int axis, double position, double side) {
  Outline clipped;
  for (size_t i = 0; i < outline.size(); ++i) {
    const auto& a = outline[i];
    const auto& b = outline[(i + 1) % outline.size()];
    if (side * (a[axis] - position) >= 0) clipped.push_back(a);
    if ((a[axis] - position) * (b[axis] - position) >= 0) continue;
    const auto [near, far] = std::ranges::minmax(a, b, {}, [&](const auto& p) { return std::abs(p[axis] - position); });
    clipped.push_back(near + (far - near) * ((position - near[axis]) / (far[axis] - near[axis])));
    clipped.back()[axis] = position;
  }
  return clipped;
}

/// Points within `slack` of the axis are moved onto it.
Outline right_of_axis(Outline outline, double slack) {
  for (auto& corner : outline) corner.x = std::abs(corner.x) < slack ? 0 : corner.x;
  return clip_outline(outline, 0, 0, 1);
}

void crop_figure(Figure& figure, const Bounds& window) {
  for (auto& outline : figure.outlines) {
    for (int axis = 0; axis < 2; ++axis)
      outline = clip_outline(clip_outline(outline, axis, window.low[axis], 1), axis, window.high[axis], -1);
  }
  for (auto& part : figure.parts) crop_figure(part, window);
}

/// The outlines of a sheet, with huge operands cut down to the neighborhood of the result.
Figure cropped_figure(const Node& sheet, const glm::dmat4& transform) {
  auto figure = figure_of(sheet, transform);
  const auto bounds = transformed(crop_operands(sheet).bounds, transform * sheet.transform);
  if (!bounds.empty()) crop_figure(figure, bounds.grown(glm::dvec3(4 * max_component(bounds.size()))));
  return figure;
}

/// The figure's booleans, over a mesh for each of its shapes.
NodePtr meshes_of(const Figure& figure, double radius, Facets facets, const std::stop_token& stop) {
  Node node{.shape = figure.combine};
  for (const auto& part : figure.parts) node.children.push_back(meshes_of(part, radius, facets, stop));
  if (!node.children.empty()) return make_node(std::move(node));
  std::vector<Outline> outlines;
  for (const auto& outline : figure.outlines)
    outlines.push_back(right_of_axis(outline, kOnAxis * std::min(radius, kLargestRoundedRadius)));
  return make_mesh_node(modeling::revolution(modeling::tessellate(outlines, stop), facets), {.is_regular = true});
}

/// The torus or the ellipsoid that a true circle sweeps, if it does.
NodePtr swept_circle(double radius, const glm::dmat4& placed) {
  const glm::dvec2 across(placed[0].x, placed[1].x);
  const glm::dvec2 up(placed[0].y, placed[1].y);
  const double width = radius * glm::length(across);
  const double height = radius * glm::length(up);
  if (std::abs(glm::dot(glm::normalize(across), glm::normalize(up))) > kOnAxis || placed[3].x < -kOnAxis * width)
    return nullptr;
  return make_node({.shape = placed[3].x < kOnAxis * width ? Node::Shape(Sphere{width}) : Torus{placed[3].x, width},
                    .transform = glm::scale(glm::translate(kIdentity, {0, 0, placed[3].y}), {1, 1, height / width})});
}

/// Keeps the profile's booleans, so that each circle in them can become an analytic surface.
NodePtr smooth_rings(const Node& sheet, const glm::dmat4& transform, double radius, const glm::dvec2& heights,
                     const std::stop_token& stop) {
  const auto placed = transform * sheet.transform;
  if (const auto* circle = std::get_if<Cone>(&sheet.shape); circle != nullptr && circle->facets.count == 0) {
    if (auto swept_bounds = swept_circle(circle->radius, placed)) return swept_bounds;
  }
  if (sheet.children.empty()) return rings_of(figure_of(sheet, transform), radius, heights, {}, stop);
  Node node{.shape = sheet.shape};
  for (const auto& child : sheet.children) node.children.push_back(smooth_rings(*child, placed, radius, heights, stop));
  return make_node(std::move(node));
}

/// From +X, counter-clockwise.
NodePtr wedge(double degrees) {
  const auto side = [](double turn, double tilt) {
    const auto turned = glm::rotate(kIdentity, glm::radians(turn), {0, 0, 1});
    return make_node({.shape = Plane{}, .transform = glm::rotate(turned, glm::radians(tilt), {1, 0, 0})});
  };
  return make_node(
      {.shape = degrees <= 180 ? CsgOp::intersect : CsgOp::unite, .children = {side(0, 90), side(degrees, -90)}});
}

/// How a profile is turned, once it has been brought to the right of the axis.
struct Turn {
  Facets facets;  ///< It spans no angle if the solid is empty.
  bool is_smooth = false;
  double radius = 0;
  glm::dmat4 to_the_right{1};
  glm::dmat4 transform{1};  ///< For the solid that starts at +X and runs counter-clockwise.
};

std::optional<Turn> turn_of(const Bounds& extent, const op::RotateExtrude& rotation, bool smooth) {
  double sweep = rotation.angle;
  if (extent.empty() || sweep == 0) return Turn{{0, 0}};
  const double radius = extent.reach().x;
  if (std::min(-extent.low.x, extent.high.x) > kOnAxis * radius) return std::nullopt;

  const int sides = sides_of(rotation.resolution, radius, smooth);
  const int segments = sides == 0 ? 1 : rotation.resolution.arc_sides(radius, sweep);
  // A lone segment is flat, so it joins its two ends the short way round.
  if (sides > 0 && segments == 1 && std::abs(sweep) >= 180)
    sweep = std::abs(sweep) == 180 ? 0 : sweep - std::copysign(360, sweep);
  const double side = extent.center().x < 0 ? -1 : 1;
  return Turn{
      {segments, std::abs(sweep)},
      sides == 0,
      radius,
      glm::scale(kIdentity, {side, 1, 1}),
      glm::scale(glm::dmat4(rotation_matrix({0, 0, rotation.first_angle()})), {side, sweep > 0 ? side : -side, 1})};
}

}  // namespace

NodePtr revolved(const Node& sheet, const op::RotateExtrude& rotation, bool smooth, const std::stop_token& stop) {
  const auto profile = cropped_figure(sheet, kIdentity);
  // A profile that is refused anyway may take long to measure.
  const int most_sides = sides_of(rotation.resolution, finite_bounds(sheet).reach().x, smooth);
  modeling::require_few_points(6.0 * static_cast<double>(corner_count(profile)) * most_sides *
                               std::abs(rotation.angle) / 360);
  Bounds extent;
  for (const auto& trapezoid : trapezoids_of(profile, stop)) {
    for (const auto& [y, left, right] : {trapezoid.bottom, trapezoid.top})
      extent.add(Bounds{{std::min(left, right), y, 0}, {std::max(left, right), y, 0}});
  }
  const auto turn = turn_of(extent, rotation, smooth);
  if (!turn) return nullptr;
  const auto& [facets, is_smooth, radius, to_the_right, transform] = *turn;
  if (facets.degrees == 0) return make_node({.shape = CsgOp::unite});
  const glm::dvec2 heights(extent.low.y - extent.size().y, extent.high.y + extent.size().y);

  Node solid{.shape = CsgOp::intersect, .transform = transform};
  const auto figure = cropped_figure(sheet, to_the_right);
  if (!is_smooth && corner_count(figure) * facets.count <= kMaxMeshFaces) {
    solid.children = {meshes_of(figure, radius, facets, stop)};
  } else {
    solid.children = {is_smooth ? smooth_rings(sheet, to_the_right, radius, heights, stop)
                                : rings_of(figure, radius, heights, facets, stop)};
    if (facets.degrees != 360) solid.children.push_back(wedge(facets.degrees));
  }
  return make_node(std::move(solid));
}

}  // namespace kerf::scad
