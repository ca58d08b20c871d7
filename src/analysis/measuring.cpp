#include "analysis/measuring.hpp"

#include <algorithm>
#include <numbers>

#include "analysis/picking.hpp"

namespace kerf {
namespace {

using Kind = Landmark::Kind;

/// Of the angle within which two directions are parallel.
constexpr double kParallelSine = 1e-3;
/// A prism with fewer sides was not meant to be round.
constexpr int kFewestSides = 5;

bool is_cutter(const Node& tree, const NodePath& path) {
  bool cuts = false;
  const Node* node = &tree;
  for (const auto index : path) {
    cuts ^= node->is(CsgOp::subtract) && index > 0;
    node = node->children[index].get();
  }
  return cuts;
}

/// If the primitive is round, and the point is on its round side.
std::optional<Landmark> round_landmark(const Node& tree, const NodePath& path, const PickPoint& at) {
  const auto& shape = node_at(tree, path)->shape;
  const auto to_world = transform_at(tree, path, at.time);
  const glm::dmat3 axes(to_world);
  const double scale = glm::length(axes[0]);
  const auto is_unstretched = [&](int axis) { return std::abs(glm::length(axes[axis]) - scale) < 1e-4 * scale; };
  if (!is_unstretched(1) || std::abs(glm::dot(axes[0], axes[1])) > 1e-4 * scale * scale) return std::nullopt;
  if (const auto* sphere = std::get_if<Sphere>(&shape); sphere != nullptr && is_unstretched(2))
    return Landmark{Kind::ball, to_world[3], {}, 2 * scale * sphere->radius};
  const auto* cone = std::get_if<Cone>(&shape);
  if (cone == nullptr) return std::nullopt;
  const int sides = static_cast<int>(std::lround(cone->facets.count * 360 / cone->facets.degrees));
  const glm::dvec3 local = glm::inverse(to_world) * glm::dvec4(at.point, 1);
  const double radius =
      std::lerp(cone->radius, cone->top_radius, (local.z - cone->bottom) / (cone->top - cone->bottom));
  const double apothem = sides == 0 ? radius : radius * std::cos(std::numbers::pi / sides);
  if ((sides > 0 && sides < kFewestSides) || glm::length(glm::dvec2(local)) < apothem - at.pixel / scale)
    return std::nullopt;
  return Landmark{is_cutter(tree, path) ? Kind::hole : Kind::boss, to_world * glm::dvec4(0, 0, local.z, 1),
                  glm::normalize(axes[2]), 2 * scale * radius, sides};
}

bool is_line(const Landmark& landmark) {
  return landmark.kind == Kind::edge || landmark.kind == Kind::hole || landmark.kind == Kind::boss;
}

/// How many ways one can move within it.
int dimensions_of(const Landmark& landmark) { return landmark.kind == Kind::face ? 2 : is_line(landmark) ? 1 : 0; }

glm::dvec3 project_onto(const Landmark& landmark, const glm::dvec3& point) {
  const auto along = glm::dot(point - landmark.point, landmark.direction) * landmark.direction;
  return landmark.kind == Kind::face ? point - along : is_line(landmark) ? landmark.point + along : landmark.point;
}

/// `a` has no more dimensions than `b`. Between faces it is the angle of the material or the air that they enclose.
std::optional<double> degrees_between(const Landmark& a, const Landmark& b) {
  if (dimensions_of(a) == 0) return std::nullopt;
  const double cosine = std::clamp(glm::dot(a.direction, b.direction), -1.0, 1.0);
  const double angle = a.kind == Kind::face   ? std::acos(-cosine)
                       : b.kind == Kind::face ? std::asin(std::abs(cosine))
                                              : std::acos(std::abs(cosine));
  return std::sin(angle) > kParallelSine ? std::optional(glm::degrees(angle)) : std::nullopt;
}

}  // namespace

std::optional<Landmark> landmark_along(const NodePtr& tree, const Inspection& inspection, const Bounds& subject,
                                       const Sightline& line) {
  auto found = snap(tree, inspection, subject, line);
  const auto hit = line.origin + line.hit.value_or(0) * line.direction;
  // What the picture shows may be a surface, or be in front of the solid.
  const bool is_missed = !found || (found->kind == Kind::face && glm::distance(found->point, hit) > 3 * line.pixel);
  if (is_missed && !line.hit) return std::nullopt;
  if (is_missed) found = {Kind::point, hit};
  const PickPoint at{found->point, line.pixel / 4, line.time};
  const auto& cut = inspection.cut;
  const bool is_on_cut = cut && std::abs(cut->height_of(at.point)) < at.pixel;
  if (is_on_cut && found->kind == Kind::face) return found;
  auto paths = primitives_through(*tree, inspection, at);
  if (found->kind == Kind::face) paths.resize(std::min<size_t>(paths.size(), 1));
  for (const auto& path : paths) {
    const auto round = round_landmark(*tree, path, at);
    // A hole that is cut along its length has edges, from which walls are measured.
    if (round && !(is_on_cut && std::abs(glm::dot(round->direction, cut->normal)) < 1 - kParallelSine)) return round;
  }
  return found;
}

Measurement measure(const Landmark& from, const Landmark& to) {
  if (dimensions_of(from) > dimensions_of(to)) {
    auto reversed = measure(to, from);
    std::swap(reversed.ends[0], reversed.ends[1]);
    return reversed;
  }
  Measurement measurement{{from.point, to.point}, degrees_between(from, to)};
  // From an axis to an edge or a face that is not parallel to it, a length is wanted and not an angle.
  if (measurement.degrees && (from.diameter > 0) != (to.diameter > 0)) {
    measurement.degrees.reset();
    if (is_line(to)) {
      const auto across = glm::cross(glm::cross(from.direction, to.direction), to.direction);
      measurement.ends[0] +=
          glm::dot(to.point - from.point, across) / glm::dot(from.direction, across) * from.direction;
    }
  }
  const auto foot = project_onto(to, measurement.ends[0]);
  const bool is_apart = glm::distance(foot, measurement.ends[0]) > kParallelSine * glm::distance(from.point, to.point);
  if (measurement.degrees || !is_apart) return {{from.point, to.point}, measurement.degrees};
  return {{measurement.ends[0], foot}};
}

}  // namespace kerf
