// Convex polygons and line segments in a plane.
#pragma once

#include <array>
#include <glm/glm.hpp>
#include <optional>
#include <span>
#include <vector>
#include "scene/bounds.hpp"

namespace kerf {

/// Counter-clockwise.
using ConvexPolygon = std::vector<glm::dvec2>;
using Segment = std::array<glm::dvec2, 2>;

struct Line {
  glm::dvec2 normal;  ///< Of length 1.
  double offset;

  /// With its normal to the right, which is the outside of a polygon.
  static Line through(const glm::dvec2& from, const glm::dvec2& to) {
    const auto normal = glm::normalize(glm::dvec2(to.y - from.y, from.x - to.x));
    return {normal, glm::dot(normal, from)};
  }

  [[nodiscard]] double distance(const glm::dvec2& point) const { return glm::dot(normal, point) - offset; }
  [[nodiscard]] Line reversed() const { return {-normal, -offset}; }
};

/// Whether there are points farther than `tolerance` on both sides of the line.
bool straddles(std::span<const glm::dvec2> points, const Line& line, double tolerance);

/// The part behind the line, by Sutherland and Hodgman. Corners within `tolerance` of the line count as on it.
ConvexPolygon clipped(const ConvexPolygon& polygon, const Line& line, double tolerance);

/// The part behind the line, unless that reaches no farther than `tolerance`.
std::optional<Segment> clipped(const Segment& segment, const Line& line, double tolerance);

/// With its edges moved outwards. Sharp corners have a miter limit.
ConvexPolygon grown(const ConvexPolygon& polygon, double margin);

double perimeter(const ConvexPolygon& polygon);

/// Well inside, and on no line that a symmetry of the polygon would pick.
glm::dvec2 generic_point(const ConvexPolygon& polygon);

}  // namespace kerf
