#include "analysis/check/closest_points.hpp"

#include <algorithm>

namespace kerf::checking {
namespace {

Segment side_of(const Triangle& triangle, size_t index) { return {triangle.at(index), triangle.at((index + 1) % 3)}; }

}  // namespace

glm::dvec3 closest_point(const Segment& segment, const glm::dvec3& point) {
  const auto along = segment[1] - segment[0];
  const double reach = glm::dot(point - segment[0], along);
  return reach > 0 ? segment[0] + std::min(reach / glm::dot(along, along), 1.0) * along : segment[0];
}

glm::dvec3 closest_point(const Triangle& triangle, const glm::dvec3& point) {
  const auto normal = area_vector(triangle);
  std::optional<glm::dvec3> on_side;
  for (size_t i = 0; i < 3; ++i) {
    const auto side = side_of(triangle, i);
    if (glm::dot(glm::cross(side[1] - side[0], point - side[0]), normal) > 0) continue;
    const auto nearest = closest_point(side, point);
    if (!on_side || glm::distance(nearest, point) < glm::distance(*on_side, point)) on_side = nearest;
  }
  return on_side ? *on_side : point - glm::dot(point - triangle[0], normal) / glm::dot(normal, normal) * normal;
}

Segment closest_points(const Segment& a, const Segment& b) {
  const auto along = a[1] - a[0];
  const auto across = glm::cross(glm::cross(along, b[1] - b[0]), b[1] - b[0]);
  const double rate = glm::dot(along, across);
  const double share = rate != 0 ? std::clamp(glm::dot(b[0] - a[0], across) / rate, 0.0, 1.0) : 0;
  const auto on_b = closest_point(b, a[0] + share * along);
  return {closest_point(a, on_b), on_b};
}

Segment closest_points(const Triangle& a, const Triangle& b) {
  Segment shortest{a[0], b[0]};
  const auto keep = [&](const Segment& each) {
    if (length_of(each) < length_of(shortest)) shortest = each;
  };
  const auto keep_piercing = [&](const Segment& side, const Triangle& other) {
    const auto share = intersect(other, side[0], side[1] - side[0]);
    if (share && *share >= 0 && *share <= 1) shortest.fill(glm::mix(side[0], side[1], *share));
  };
  for (size_t i = 0; i < 3; ++i) {
    keep({a.at(i), closest_point(b, a.at(i))});
    keep({closest_point(a, b.at(i)), b.at(i)});
    for (size_t k = 0; k < 3; ++k) keep(closest_points(side_of(a, i), side_of(b, k)));
    keep_piercing(side_of(a, i), b);
    keep_piercing(side_of(b, i), a);
  }
  return shortest;
}

// Moeller and Trumbore (1997).
std::optional<double> intersect(const Triangle& triangle, const glm::dvec3& origin, const glm::dvec3& direction) {
  constexpr double kMargin = 1e-9;
  const auto normal = area_vector(triangle);
  const double approach = -glm::dot(direction, normal);
  if (approach * approach <= kMargin * kMargin * glm::dot(normal, normal) * glm::dot(direction, direction))
    return std::nullopt;
  const auto offset = origin - triangle[0];
  const auto moment = glm::cross(offset, direction);
  const double u = glm::dot(triangle[2] - triangle[0], moment) / approach;
  const double v = glm::dot(triangle[0] - triangle[1], moment) / approach;
  if (u < -kMargin || v < -kMargin || u + v > 1 + kMargin) return std::nullopt;
  return glm::dot(offset, normal) / approach;
}

}  // namespace kerf::checking
