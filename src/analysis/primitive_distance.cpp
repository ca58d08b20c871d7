#include "analysis/primitive_distance.hpp"

#include <algorithm>
#include <numbers>

#include "scene/tree.hpp"
#include "util/overloaded.hpp"

namespace kerf {
namespace {

constexpr double kPi = std::numbers::pi;

/// Distance from the axis in the polygon's norm: the circumradius of the regular polygon through the point.
double radius_of(const glm::dvec3& p, const Facets& facets) {
  const double radius = glm::length(glm::dvec2(p));
  if (facets.count == 0) return radius;
  const double step = glm::radians(facets.degrees) / facets.count;
  const double angle = std::atan2(p.y, p.x) + (p.y < 0 ? 2 * kPi : 0);
  return radius * std::cos(std::fmod(angle, step) - step / 2) / std::cos(step / 2);
}

double implicit_value(const Sphere& sphere, const glm::dvec3& p) {
  if (sphere.sides == 0) return glm::length(p) - sphere.radius;
  const int rings = (sphere.sides + 1) / 2;
  const glm::dvec2 profile(p.z, radius_of(p, {sphere.sides}));
  const double off_facet = std::remainder(std::atan2(profile.y, profile.x), kPi / rings);
  return glm::length(profile) * std::cos(off_facet) - sphere.radius * std::cos(kPi / rings / 2);
}

/// Signed distance to the nearest triangle that the point projects into. With none, it counts as deep inside.
double implicit_value(const Mesh& mesh, const glm::dvec3& p, double reach) {
  double level = -2 * reach;
  for (size_t i = 0; i < mesh.corners.size(); i += 3) {
    const std::array<glm::dvec3, 3> c{mesh.corners[i], mesh.corners[i + 1], mesh.corners[i + 2]};
    if (max_component(glm::max(glm::min(c[0], glm::min(c[1], c[2])) - p, p - glm::max(c[0], glm::max(c[1], c[2])))) >
        reach)
      continue;
    const auto normal = glm::normalize(glm::cross(c[1] - c[0], c[2] - c[0]));
    const double height = glm::dot(normal, p - c[0]);
    const auto is_within_edge = [&](size_t k) {
      return glm::dot(glm::cross(glm::normalize(c.at((k + 1) % 3) - c.at(k)), p - c.at(k)), normal) >= -0.1 * reach;
    };
    if (std::abs(height) < std::abs(level) && is_within_edge(0) && is_within_edge(1) && is_within_edge(2))
      level = height;
  }
  return level;
}

/// Zero on the surface, negative inside, and about linear near it.
double implicit_value(const Node::Shape& shape, const glm::dvec3& p, double reach) {
  const auto between = [](double x, double low, double high) { return std::max(low - x, x - high); };
  return std::visit(
      Overloaded{
          [](CsgOp) { return kSceneExtent; },
          [&](const Box& box) { return max_component(glm::max(box.low - p, p - box.high)); },
          [&](const Sphere& sphere) { return implicit_value(sphere, p); },
          [&](const Cone& cone) {
            const double radius =
                std::lerp(cone.radius, cone.top_radius, (p.z - cone.bottom) / (cone.top - cone.bottom));
            return std::max(between(p.z, cone.bottom, cone.top), radius_of(p, cone.facets) - radius);
          },
          [&](const Torus& torus) { return std::hypot(radius_of(p, {}) - torus.radius, p.z) - torus.tube_radius; },
          [&](Plane) { return p.z; }, [&](const MeshPtr& mesh) { return implicit_value(*mesh, p, reach); }},
      shape);
}

}  // namespace

std::optional<SurfaceDistance> distance_to_primitive(const Node::Shape& shape, const glm::dmat4& to_world,
                                                     const PickPoint& pick_point) {
  const double reach = pick_point.reach();
  if (intersection(transformed(shape_bounds(shape), to_world).grown(glm::dvec3(reach)),
                   {pick_point.point, pick_point.point})
          .empty())
    return std::nullopt;
  const auto inward = glm::inverse(to_world);
  const double own_reach = reach * max_component(abs_linear(inward) * glm::dvec3(1));
  const auto level = [&](const glm::dvec3& offset) {
    return implicit_value(shape, inward * glm::dvec4(pick_point.point + offset, 1), own_reach);
  };
  const double here = level(glm::dvec3(0));
  const double step = 1e-3 * pick_point.pixel;
  const auto slope = (glm::dvec3(level({step, 0, 0}), level({0, step, 0}), level({0, 0, step})) - here) / step;
  const double steepness = glm::length(slope);
  return steepness > 0 ? SurfaceDistance{here / steepness, slope / steepness} : SurfaceDistance{-2 * reach, slope};
}

bool is_inside(const Node::Shape& shape, const glm::dvec3& point) {
  if (intersection(shape_bounds(shape), {point, point}).empty()) return false;
  const auto* mesh = std::get_if<MeshPtr>(&shape);
  return mesh != nullptr ? std::abs(winding_number((*mesh)->corners, point)) > 0.5
                         : implicit_value(shape, point, 0) < 0;
}

bool contains(const Node& node, const glm::dvec3& in_parent, double time) {
  const glm::dvec3 point = glm::inverse(world_transform(glm::dmat4(1), node, time)) * glm::dvec4(in_parent, 1);
  if (!std::holds_alternative<CsgOp>(node.shape)) return is_inside(node.shape, point);
  const auto contains_point = [&](const NodePtr& child) { return contains(*child, point, time); };
  const auto& children = node.children;
  if (children.empty()) return false;
  if (node.is(CsgOp::intersect)) return std::ranges::all_of(children, contains_point);
  if (!node.is(CsgOp::subtract)) return std::ranges::any_of(children, contains_point);
  return contains_point(children.front()) && std::none_of(children.begin() + 1, children.end(), contains_point);
}

}  // namespace kerf
