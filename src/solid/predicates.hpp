// Exact predicates, on points that are either given or defined by where given ones cross (Attene 2020). Each is first
// evaluated in doubles with a bound on its error, and in wide integers only if that leaves the sign in doubt.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/glm.hpp>

namespace kerf::solid {

/// Whole numbers within `kGridReach`, so that their differences are exact too.
using GridPoint = glm::dvec3;
constexpr double kGridReach = 0x1p51;

/// Unlike GLM's, it has no branches.
[[gnu::always_inline]] inline glm::dvec3 absolute(const glm::dvec3& v) {
  return {std::abs(v.x), std::abs(v.y), std::abs(v.z)};
}

/// A double, and a bound on how far it is from the true value.
struct Bounded {
  double value = 0, error = 0;
};

/// Through three points, which must outlive it. They run counter-clockwise from the front.
struct GridPlane {
  [[gnu::always_inline]] GridPlane(const GridPoint& a, const GridPoint& b, const GridPoint& c) : points{&a, &b, &c} {
    constexpr double kRounding = 1e-15;
    const auto u = b - a;
    const auto v = c - a;
    const glm::dvec3 plus(u.y * v.z, u.z * v.x, u.x * v.y);
    const glm::dvec3 minus(u.z * v.y, u.x * v.z, u.y * v.x);
    normal = plus - minus;
    normal_error = kRounding * (absolute(plus) + absolute(minus));
  }

  /// Times the normal's length.
  [[nodiscard, gnu::always_inline]] Bounded height_of(const GridPoint& point) const {
    const auto offset = point - *points[0];
    return {glm::dot(normal, offset), glm::dot(normal_error, absolute(offset))};
  }

  std::array<const GridPoint*, 3> points;
  glm::dvec3 normal;
  glm::dvec3 normal_error;  ///< It also covers the rounding of a dot product with the normal.
};

struct ImplicitPoint {
  glm::dvec3 rough;     ///< Within `error` of it on each axis.
  glm::dvec3 error{0};  ///< Zero for a grid point.
  /// A plane, and then a segment or two more planes.
  std::array<const GridPoint*, 9> definition{};
};

/// The segment must cross the plane.
ImplicitPoint intersect_segment(const GridPlane& plane, const GridPoint& from, const GridPoint& to);

struct TriplePoint {
  ImplicitPoint point;
  int handedness;  ///< The sign of the normals' determinant. With zero there is no point.
};
TriplePoint intersect_planes(const GridPlane& a, const GridPlane& b, const GridPlane& c);

/// The slow paths of the functions below.
bool is_exactly_in_front(const GridPlane& plane, const GridPoint& point);
bool is_exactly_in_front(const GridPlane& plane, const ImplicitPoint& point);
bool is_exactly_below(const ImplicitPoint& point, int axis, double position);

// A point that lies on the plane is not in front of it, nor below it.
[[gnu::always_inline]] inline bool is_in_front(const GridPlane& plane, const GridPoint& point) {
  const auto [height, error] = plane.height_of(point);
  return std::abs(height) > error ? height > 0 : is_exactly_in_front(plane, point);
}

[[gnu::always_inline]] inline bool is_in_front(const GridPlane& plane, const ImplicitPoint& point) {
  const auto offset = point.rough - *plane.points[0];
  const double height = glm::dot(plane.normal, offset);
  const double error =
      glm::dot(plane.normal_error, absolute(offset) + point.error) + glm::dot(absolute(plane.normal), point.error);
  return std::abs(height) > error ? height > 0 : is_exactly_in_front(plane, point);
}

/// Whether the line through two points passes through a triangle.
inline bool pierces(const GridPoint& from, const GridPoint& to, const GridPlane& triangle) {
  const auto& [a, b, c] = triangle.points;
  const auto along = to - from;
  const std::array corners{*a - from, *b - from, *c - from};
  const auto second = glm::cross(along, corners[1]);
  const glm::dvec3 turns(-glm::dot(second, corners[0]), glm::dot(second, corners[2]),
                         glm::dot(glm::cross(along, corners[2]), corners[0]));
  // One bound serves all three, and nearly always settles it.
  const auto reach = glm::max(absolute(corners[0]), glm::max(absolute(corners[1]), absolute(corners[2])));
  const double error =
      2e-15 * glm::dot(absolute(along), glm::dvec3(reach.y * reach.z, reach.z * reach.x, reach.x * reach.y));
  const double least = std::min({turns.x, turns.y, turns.z});
  const double most = std::max({turns.x, turns.y, turns.z});
  if (least < -error && most > error) return false;
  if (least > error || most < -error) return true;
  const bool turn = is_in_front({from, *a, *b}, to);
  return is_in_front({from, *b, *c}, to) == turn && is_in_front({from, *c, *a}, to) == turn;
}

/// `position` is a whole number.
inline bool is_below(const ImplicitPoint& point, int axis, double position) {
  const double height = point.rough[axis] - position;
  return std::abs(height) > point.error[axis] ? height < 0 : is_exactly_below(point, axis, position);
}

}  // namespace kerf::solid
