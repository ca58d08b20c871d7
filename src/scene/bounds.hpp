#pragma once

#include <array>
#include <cmath>
#include <glm/glm.hpp>
#include <limits>

namespace kerf {

/// Where unbounded solids end. Its square, and its product with a ray's reciprocal direction, still fit a float.
constexpr double kSceneExtent = 1e12;

inline double max_component(const glm::dvec3& v) { return glm::max(v.x, glm::max(v.y, v.z)); }

/// The linear part with every entry made positive: it maps half-widths to half-widths.
inline glm::dmat3 abs_linear(const glm::dmat4& m) {
  return {glm::abs(glm::dvec3(m[0])), glm::abs(glm::dvec3(m[1])), glm::abs(glm::dvec3(m[2]))};
}

/// Whether a transform is singular, or nearly so.
inline bool is_singular(const glm::dmat4& m) {
  const glm::dmat3 linear(m);
  return !(std::abs(glm::determinant(linear)) >
           1e-12 * glm::length(linear[0]) * glm::length(linear[1]) * glm::length(linear[2]));
}

/// The z of the cross product: positive if `b` is to the left of `a`.
inline double perp_dot(const glm::dvec2& a, const glm::dvec2& b) { return a.x * b.y - a.y * b.x; }

/// An axis-aligned box; empty by default.
struct Bounds {
  glm::dvec3 low{std::numeric_limits<double>::max()};
  glm::dvec3 high{std::numeric_limits<double>::lowest()};

  static Bounds everything() { return centered(glm::dvec3(kSceneExtent)); }
  static Bounds centered(const glm::dvec3& half) { return {-half, half}; }

  [[nodiscard]] bool empty() const { return low.x > high.x || low.y > high.y || low.z > high.z; }
  [[nodiscard]] bool finite() const { return !empty() && max_component(reach()) < kSceneExtent / 2; }
  [[nodiscard]] bool contains(const glm::dvec3& p) const {
    return p.x >= low.x && p.y >= low.y && p.z >= low.z && p.x <= high.x && p.y <= high.y && p.z <= high.z;
  }
  [[nodiscard]] bool contains(const Bounds& other) const { return contains(other.low) && contains(other.high); }
  [[nodiscard]] int longest_axis() const {
    const auto extent = size();
    return extent.x >= extent.y && extent.x >= extent.z ? 0 : extent.y >= extent.z ? 1 : 2;
  }
  /// The parts below and above a plane.
  [[nodiscard]] std::array<Bounds, 2> split(int axis, double position) const {
    std::array parts{*this, *this};
    parts[0].high[axis] = parts[1].low[axis] = position;
    return parts;
  }
  [[nodiscard]] bool overlaps(const Bounds& other) const {
    return low.x <= other.high.x && low.y <= other.high.y && low.z <= other.high.z && high.x >= other.low.x &&
           high.y >= other.low.y && high.z >= other.low.z;
  }
  [[nodiscard]] glm::dvec3 center() const { return (low + high) * 0.5; }
  [[nodiscard]] glm::dvec3 size() const { return high - low; }
  [[nodiscard]] double area() const {
    const auto sides = size();
    return empty() ? 0 : 2 * (sides.x * sides.y + sides.y * sides.z + sides.z * sides.x);
  }
  /// The largest absolute coordinate along each axis.
  [[nodiscard]] glm::dvec3 reach() const { return glm::max(-low, high); }
  [[nodiscard]] Bounds grown(const glm::dvec3& margin) const { return {low - margin, high + margin}; }
  [[nodiscard]] Bounds moved(const glm::dvec3& offset) const { return {low + offset, high + offset}; }

  [[nodiscard]] glm::dvec3 corner(int index) const {
    return {(index & 1) != 0 ? high.x : low.x, (index & 2) != 0 ? high.y : low.y, (index & 4) != 0 ? high.z : low.z};
  }

  void add(const glm::dvec3& point) { add(Bounds{point, point}); }
  void add(const Bounds& other) {
    if (other.empty()) return;
    low = glm::min(low, other.low);
    high = glm::max(high, other.high);
  }
};

inline Bounds intersection(const Bounds& a, const Bounds& b) {
  return {glm::max(a.low, b.low), glm::min(a.high, b.high)};
}

inline glm::dmat4 translation(const glm::dvec3& offset) {
  glm::dmat4 matrix(1);
  matrix[3] = {offset, 1};
  return matrix;
}

/// Encloses the image of `bounds`, clamped to the horizon.
inline Bounds transformed(const Bounds& bounds, const glm::dmat4& transform, double horizon = kSceneExtent) {
  if (bounds.empty()) return {};
  Bounds image{transform[3], transform[3]};
  for (int axis = 0; axis < 3; ++axis) {
    const glm::dvec3 a = transform[axis] * bounds.low[axis];
    const glm::dvec3 b = transform[axis] * bounds.high[axis];
    image.low += glm::min(a, b);
    image.high += glm::max(a, b);
  }
  return {glm::clamp(image.low, -horizon, horizon), glm::clamp(image.high, -horizon, horizon)};
}

/// Encloses all that `bounds` touches in a full turn about the unit `axis` through the origin.
inline Bounds swept_bounds(const Bounds& bounds, const glm::dvec3& axis) {
  if (bounds.empty()) return {};
  const auto circle_reach = glm::sqrt(glm::max(1.0 - axis * axis, 0.0));
  Bounds all;
  for (int i = 0; i < 8; ++i) {
    const auto hub = axis * glm::dot(bounds.corner(i), axis);
    all.add(Bounds{hub, hub}.grown(circle_reach * glm::distance(bounds.corner(i), hub)));
  }
  return intersection(all, Bounds::everything());
}

}  // namespace kerf
