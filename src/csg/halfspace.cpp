#include "csg/halfspace.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/matrix_access.hpp>

#include "csg/polyhedron.hpp"

namespace kerf {
namespace {

struct Interval {
  double low, high;
};

Interval operator+(Interval a, Interval b) { return {a.low + b.low, a.high + b.high}; }
Interval operator+(Interval a, double b) { return {a.low + b, a.high + b}; }
Interval operator-(Interval a, Interval b) { return {a.low - b.high, a.high - b.low}; }
Interval operator*(Interval a, double b) {
  return b < 0 ? Interval{a.high * b, a.low * b} : Interval{a.low * b, a.high * b};
}

Interval square(Interval a) {
  const double nearest = std::max({a.low, -a.high, 0.0});
  const double farthest = std::max(-a.low, a.high);
  return {nearest * nearest, farthest * farthest};
}

Interval root(Interval a) { return {std::sqrt(std::max(a.low, 0.0)), std::sqrt(std::max(a.high, 0.0))}; }

Interval along(const Bounds& box, int axis) { return {box.low[axis], box.high[axis]}; }

/// The interval of an implicit function over a region; negative is inside.
Interval implicit_interval(const Halfspace& halfspace, const Bounds& region) {
  const auto& s = halfspace.shape;
  if (halfspace.axis >= 0) return along(region, halfspace.axis) + -s.w;
  if (halfspace.kind == gpu::SURFACE_PLANE) {
    return along(region, 0) * s.x + along(region, 1) * s.y + along(region, 2) * s.z + -s.w;
  }
  if (halfspace.kind == gpu::SURFACE_SPHERE) {
    return square(along(region, 0) + -s.x) + square(along(region, 1) + -s.y) + square(along(region, 2) + -s.z) +
           -s.w * s.w;
  }
  const auto own = transformed(region, *halfspace.into_frame);
  const auto rho2 = square(along(own, 0)) + square(along(own, 1));
  const auto z = along(own, 2);
  if (halfspace.kind == gpu::SURFACE_TORUS) return square(root(rho2) + -s.x) + square(z) + -s.y * s.y;
  // Facets lie between the round solid and its inscribed one.
  if (halfspace.kind == gpu::SURFACE_FACETED_SPHERE)
    return root(rho2 + square(z)) - Interval{halfspace.inscribed_scale, 1};
  if (halfspace.kind == gpu::SURFACE_FACETED_CONE) {
    const auto radius = z * s.y + s.x;
    return root(rho2) - Interval{std::min(radius.low, radius.low * halfspace.inscribed_scale), radius.high};
  }
  return rho2 + square(z) * s.z - square(z * s.y + s.x);
}

/// Where a plane or a sphere can be along one axis, given the region's extent along the other two.
Interval solve_along(const Halfspace& halfspace, const Bounds& region, int axis) {
  const auto& s = halfspace.shape;
  const int u = (axis + 1) % 3;
  const int v = (axis + 2) % 3;
  if (halfspace.kind == gpu::SURFACE_PLANE) {
    if (s[axis] == 0) return along(region, axis);
    return (along(region, u) * s[u] + along(region, v) * s[v] + -s.w) * (-1 / s[axis]);
  }
  const auto away = root((square(along(region, u) + -s[u]) + square(along(region, v) + -s[v])) * -1 + s.w * s.w);
  const auto offered = along(region, axis) + -s[axis];
  return Interval{offered.low > -away.low ? away.low : -away.high, offered.high < away.low ? -away.low : away.high} +
         s[axis];
}

bool has_flat_faces(const Halfspace& halfspace) {
  return halfspace.kind != gpu::SURFACE_SPHERE && halfspace.kind != gpu::SURFACE_QUADRIC &&
         halfspace.kind != gpu::SURFACE_TORUS;
}

}  // namespace

Containment classify(const Halfspace& halfspace, const Bounds& region) {
  if (halfspace.is_moving_or_mesh)
    return halfspace.polyhedron ? halfspace.polyhedron->classify(region) : Containment::partial;
  const auto values = implicit_interval(halfspace, region);
  return values.low > 0 ? Containment::empty : values.high < 0 ? Containment::full : Containment::partial;
}

bool may_be_flush(const Halfspace& a, const Halfspace& b, const Bounds& region, double tolerance) {
  // Coplanar faces that were rounded to six digits are still far closer to parallel than this.
  constexpr double kParallel = 1e-3;
  if (a.kind > b.kind) return may_be_flush(b, a, region, tolerance);
  const bool both_rest = !a.is_moving_or_mesh && !b.is_moving_or_mesh;
  const glm::dvec3 normal(a.shape);
  if (a.kind == gpu::SURFACE_PLANE && b.kind == gpu::SURFACE_PLANE && both_rest) {
    const glm::dvec3 other(b.shape);
    if (glm::length(glm::cross(normal, other)) > kParallel) return false;
    const auto gap =
        implicit_interval({.shape = a.shape - std::copysign(1.0, glm::dot(normal, other)) * b.shape}, region);
    return gap.low <= tolerance && gap.high >= -tolerance;
  }
  if (a.kind == gpu::SURFACE_PLANE && b.kind == gpu::SURFACE_FACETED_CONE && both_rest && b.shape.y == 0) {
    const auto axis = glm::cross(glm::dvec3(glm::row(*b.into_frame, 0)), glm::dvec3(glm::row(*b.into_frame, 1)));
    return std::abs(glm::dot(normal, glm::normalize(axis))) <= kParallel;
  }
  if (b.kind == gpu::SURFACE_SPHERE && a.kind == b.kind) {
    return std::abs(a.shape.w - b.shape.w) <= tolerance &&
           (!both_rest || glm::distance(glm::dvec3(a.shape), glm::dvec3(b.shape)) <= 2 * tolerance);
  }
  // A quadric with no z^2 term is a cone, which cannot coincide with a sphere.
  if (a.kind == gpu::SURFACE_SPHERE && b.kind == gpu::SURFACE_QUADRIC) return b.shape.z != 0;
  return a.kind == b.kind || (has_flat_faces(a) && has_flat_faces(b));
}

Bounds surface_within(const Halfspace& halfspace, const Bounds& region) {
  if (halfspace.is_moving_or_mesh || halfspace.into_frame) return region;
  if (const int axis = halfspace.axis; axis >= 0) {
    Bounds slice = region;
    slice.low[axis] = std::max(region.low[axis], halfspace.shape.w - halfspace.tolerance);
    slice.high[axis] = std::min(region.high[axis], halfspace.shape.w + halfspace.tolerance);
    return slice;
  }
  Bounds extent;
  for (int axis = 0; axis < 3; ++axis) {
    const auto span = solve_along(halfspace, region, axis);
    extent.low[axis] = span.low - halfspace.tolerance;
    extent.high[axis] = span.high + halfspace.tolerance;
  }
  return intersection(extent, region);
}

}  // namespace kerf
