// The plain forms that geometry takes between operations, all in doubles.
#pragma once

#include <glm/glm.hpp>
#include <vector>

#include "scene/limits.hpp"
#include "scene/mesh.hpp"
#include "util/fail.hpp"

namespace kerf::modeling {

/// Outlines that do not cross, each with the inside to its left.
using Region = std::vector<Outline>;
using Points = std::vector<glm::dvec3>;

/// Call it before making that many.
inline void require_few_points(double count) {
  if (count > limits::kModelingPoints)
    fail("it would have {:.3g} corners; the limit is {:g}", count, limits::kModelingPoints);
}

/// Positive if it runs counter-clockwise.
inline double signed_area(const Outline& outline) {
  double area = 0;
  for (size_t i = 2; i < outline.size(); ++i)
    area += perp_dot(outline[i - 1] - outline[0], outline[i] - outline[0]) / 2;
  return area;
}

inline Points transformed(Points points, const glm::dmat4& matrix) {
  for (auto& point : points) point = matrix * glm::dvec4(point, 1);
  return points;
}

inline Bounds bounds_of(const Points& points) {
  Bounds bounds;
  for (const auto& point : points) bounds.add(point);
  return bounds;
}

inline Bounds bounds_of(const Region& region) {
  Bounds bounds;
  for (const auto& outline : region) {
    for (const auto& point : outline) bounds.add(glm::dvec3(point, 0));
  }
  return bounds;
}

template <class T>
void append(std::vector<T>& all, const std::vector<T>& more) {
  all.insert(all.end(), more.begin(), more.end());
}

}  // namespace kerf::modeling
