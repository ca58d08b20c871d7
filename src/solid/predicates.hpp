// Exact predicates, on points that are either given or defined by where given ones cross (Attene 2020). Each is first
// evaluated in doubles with a bound on its error, and in wide integers only if that leaves the sign in doubt.
#pragma once

#include <array>
#include <glm/glm.hpp>

namespace kerf::solid {

/// Whole numbers within `kGridReach`, so that their differences are exact too.
using GridPoint = glm::dvec3;
constexpr double kGridReach = 0x1p51;

/// Through three points, which must outlive it. They run counter-clockwise from the front.
struct GridPlane {
  [[gnu::always_inline]] GridPlane(const GridPoint& a, const GridPoint& b, const GridPoint& c) : points{&a, &b, &c} {
    constexpr double kRounding = 1e-15;
    const auto u = b - a;
    const auto v = c - a;
    const glm::dvec3 plus(u.y * v.z, u.z * v.x, u.x * v.y);
    const glm::dvec3 minus(u.z * v.y, u.x * v.z, u.y * v.x);
    normal = plus - minus;
    normal_error = kRounding * (glm::abs(plus) + glm::abs(minus));
  }

  std::array<const GridPoint*, 3> points;
  glm::dvec3 normal;
  glm::dvec3 normal_error;  ///< It also covers the rounding of a dot product with the normal.
};

struct ImplicitPoint {
  glm::dvec3 near;      ///< Within `error` of it on each axis.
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
  const auto offset = point - *plane.points[0];
  const double height = glm::dot(plane.normal, offset);
  return std::abs(height) > glm::dot(plane.normal_error, glm::abs(offset)) ? height > 0
                                                                           : is_exactly_in_front(plane, point);
}

[[gnu::always_inline]] inline bool is_in_front(const GridPlane& plane, const ImplicitPoint& point) {
  const auto offset = point.near - *plane.points[0];
  const double height = glm::dot(plane.normal, offset);
  const double error =
      glm::dot(plane.normal_error, glm::abs(offset) + point.error) + glm::dot(glm::abs(plane.normal), point.error);
  return std::abs(height) > error ? height > 0 : is_exactly_in_front(plane, point);
}

/// `position` is a whole number.
inline bool is_below(const ImplicitPoint& point, int axis, double position) {
  const double height = point.near[axis] - position;
  return std::abs(height) > point.error[axis] ? height < 0 : is_exactly_below(point, axis, position);
}

}  // namespace kerf::solid
