// Closest points of segments and triangles (Ericson 2004, chapter 5).
#pragma once

#include <array>
#include <glm/glm.hpp>
#include <optional>
#include <span>

namespace kerf::checking {

using Segment = std::array<glm::dvec3, 2>;
using Triangle = std::array<glm::dvec3, 3>;

inline double length_of(const Segment& segment) { return glm::distance(segment[0], segment[1]); }
inline glm::dvec3 center_of(const Segment& segment) { return (segment[0] + segment[1]) / 2.0; }
inline glm::dvec3 center_of(const Triangle& triangle) { return (triangle[0] + triangle[1] + triangle[2]) / 3.0; }
/// Its length is twice the area.
inline glm::dvec3 area_vector(const Triangle& t) { return glm::cross(t[1] - t[0], t[2] - t[0]); }
inline double area_of(const Triangle& triangle) { return glm::length(area_vector(triangle)) / 2; }
/// Its least altitude.
inline double width_of(const Triangle& t) {
  return 2 * area_of(t) /
         glm::max(glm::distance(t[0], t[1]), glm::max(glm::distance(t[1], t[2]), glm::distance(t[2], t[0])));
}

glm::dvec3 closest_point(const Segment& segment, const glm::dvec3& point);
glm::dvec3 closest_point(const Triangle& triangle, const glm::dvec3& point);

/// The shortest segment from the first to the second.
Segment closest_points(const Segment& a, const Segment& b);
Segment closest_points(const Triangle& a, const Triangle& b);

/// At how many times `direction` from `origin` a line meets the triangle, which is widened by a rounding error.
std::optional<double> intersect(const Triangle& triangle, const glm::dvec3& origin, const glm::dvec3& direction);

}  // namespace kerf::checking
