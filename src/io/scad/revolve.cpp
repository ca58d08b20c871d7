#include "io/scad/revolve.hpp"

#include <cmath>
#include <glm/gtc/matrix_transform.hpp>

#include "io/scad/trapezoids.hpp"

namespace kerf::scad {
namespace {

/// The rounding error of a zero at six digits, relative to the radius.
constexpr double kOnAxis = 1e-5;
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

/// Exact at quarter turns, so that faces along the axes stay there.
glm::dmat4 turn_about_z(double degrees) {
  auto turn = glm::rotate(kIdentity, glm::radians(degrees), {0, 0, 1});
  for (int column = 0; column < 2 && std::fmod(degrees, 90) == 0; ++column) turn[column] = glm::round(turn[column]);
  return turn;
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

}  // namespace

Arc arc_of(const Parameters& parameters) {
  const double given = parameters.number_or("angle", 360);
  const double sweep = std::abs(given) < 360 ? given : 360;
  const double start = parameters.number_or("start", sweep == 360 ? 180 : 0);
  return {std::isfinite(start) ? start : 0, sweep};
}

NodePtr revolved(const Node& sheet, Arc arc, const std::function<int(double)>& sides_at, const std::stop_token& stop) {
  Bounds extent;
  for (const auto& trapezoid : trapezoids_of(figure_of(sheet, kIdentity), stop)) extent.add(shape_bounds(trapezoid));
  if (extent.empty() || arc.sweep == 0) return make_node({.shape = CsgOp::unite});
  const double radius = extent.reach().x;
  if (std::min(-extent.low.x, extent.high.x) > kOnAxis * radius) return nullptr;

  // A partial turn gets its share of the facets, rounded down.
  const int sides = sides_at(radius);
  const int segments = std::max(static_cast<int>(sides * std::abs(arc.sweep) / 360), 1);
  // A lone segment is flat, so it joins its two ends the short way round.
  if (sides > 0 && segments == 1 && std::abs(arc.sweep) >= 180) {
    if (std::abs(arc.sweep) == 180) return make_node({.shape = CsgOp::unite});
    arc.sweep -= std::copysign(360, arc.sweep);
  }
  const double degrees = std::abs(arc.sweep);
  const double side = extent.center().x < 0 ? -1 : 1;
  const auto to_the_right = glm::scale(kIdentity, {side, 1, 1});
  const glm::dvec2 heights(extent.low.y - extent.size().y, extent.high.y + extent.size().y);

  Node solid{.shape = CsgOp::intersect};
  solid.children.push_back(sides == 0
                               ? smooth_rings(sheet, to_the_right, radius, heights, stop)
                               : rings_of(figure_of(sheet, to_the_right), radius, heights, {segments, degrees}, stop));
  if (!arc.is_full()) solid.children.push_back(wedge(degrees));
  solid.transform = glm::scale(turn_about_z(arc.start), {side, arc.sweep > 0 ? side : -side, 1});
  return make_node(std::move(solid));
}

}  // namespace kerf::scad
