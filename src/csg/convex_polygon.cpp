#include "csg/convex_polygon.hpp"

#include <algorithm>
#include <numbers>

namespace kerf {

bool straddles(std::span<const glm::dvec2> points, const Line& line, double tolerance) {
  return std::ranges::any_of(points, [&](const auto& point) { return line.distance(point) > tolerance; }) &&
         std::ranges::any_of(points, [&](const auto& point) { return line.distance(point) < -tolerance; });
}

ConvexPolygon clipped(const ConvexPolygon& polygon, const Line& line, double tolerance) {
  ConvexPolygon part;
  part.reserve(polygon.size() + 1);
  for (size_t i = 0; i < polygon.size(); ++i) {
    const Segment edge{polygon[i], polygon[(i + 1) % polygon.size()]};
    const double from = line.distance(edge[0]);
    if (from <= tolerance) part.push_back(edge[0]);
    if (straddles(edge, line, tolerance))
      part.push_back(glm::mix(edge[0], edge[1], from / (from - line.distance(edge[1]))));
  }
  return part;
}

std::optional<Segment> clipped(const Segment& segment, const Line& line, double tolerance) {
  const double from = line.distance(segment[0]);
  const double to = line.distance(segment[1]);
  if (std::min(from, to) >= -tolerance) return std::nullopt;
  if (std::max(from, to) <= 0) return segment;
  return Segment{segment[from < to ? 0 : 1], glm::mix(segment[0], segment[1], from / (from - to))};
}

ConvexPolygon grown(const ConvexPolygon& polygon, double margin) {
  constexpr double kMiterLimit = 8;
  ConvexPolygon larger(polygon.size());
  for (size_t i = 0; i < polygon.size(); ++i) {
    const auto in = glm::normalize(polygon[i] - polygon[(i + polygon.size() - 1) % polygon.size()]);
    const auto out = glm::normalize(polygon[(i + 1) % polygon.size()] - polygon[i]);
    // Both terms point along the bisector. The first vanishes at a needle's tip, and the second along a straight edge.
    const auto bisector = glm::normalize(glm::dvec2(in.y + out.y, -in.x - out.x) + in - out);
    larger[i] = polygon[i] + bisector * margin / std::max(glm::length(in + out) / 2, 1 / kMiterLimit);
  }
  return larger;
}

double perimeter(const ConvexPolygon& polygon) {
  double length = 0;
  for (size_t i = 0; i < polygon.size(); ++i) length += glm::distance(polygon[i], polygon[(i + 1) % polygon.size()]);
  return length;
}

glm::dvec2 generic_point(const ConvexPolygon& polygon) {
  glm::dvec2 sum(0);
  double total = 0;
  for (size_t i = 0; i < polygon.size(); ++i) {
    const double weight = 1 + glm::fract(std::numbers::pi * static_cast<double>((i + 1) * (i + 1) * (i + 1)));
    sum += weight * polygon[i];
    total += weight;
  }
  return sum / total;
}

}  // namespace kerf
