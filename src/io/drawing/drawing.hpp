// What the readers of SVG and DXF files share.
#pragma once

#include <functional>
#include <map>
#include <stop_token>
#include <string>

#include "modeling/shapes.hpp"

namespace kerf::drawings {

/// A line through these points. Unlike an `Outline`, it is closed only if it ends where it starts.
using Polyline = std::vector<glm::dvec2>;

/// The union of its shapes, each of which is filled by the even-odd rule.
struct Drawing {
  std::vector<std::vector<Outline>> shapes;
  std::vector<std::string> warnings;  ///< With their places.
};

/// How curves become segments.
struct Fineness {
  std::function<int(double radius)> sides;  ///< Of a whole circle.
  int curve_segments = 20;                  ///< Of a Bezier curve, or of one span of a spline.
};

/// Keeps a reader within its limits, and collects what it leaves out.
class Ledger {
 public:
  Ledger(std::string file, std::stop_token stop) : file_(std::move(file)), stop_(std::move(stop)) {}

  /// Call it before making that many points. Throws past `limits::kDrawingPoints`, or if the load is cancelled.
  void spend(double points);
  /// Equal texts become one warning, at the place of the first.
  void warn(const std::string& place, const std::string& text);
  [[nodiscard]] std::vector<std::string> warnings() const;

 private:
  struct Warning {
    std::string first_place;
    size_t count = 0;
  };

  std::string file_;
  std::stop_token stop_;
  double points_ = 0;
  std::map<std::string, Warning> warnings_;
};

/// Whether each point is a number within `limits::kMagnitude`.
bool is_in_range(const Polyline& points);

/// An affine map of the plane, in homogeneous coordinates.
inline glm::dmat3 affine(const glm::dmat2& linear, const glm::dvec2& offset = glm::dvec2(0)) {
  return {glm::dvec3(linear[0], 0), glm::dvec3(linear[1], 0), glm::dvec3(offset, 1)};
}
inline glm::dmat3 moving(const glm::dvec2& offset) { return affine(glm::dmat2(1), offset); }
inline glm::dmat3 scaling(const glm::dvec2& factors) { return affine({factors.x, 0, 0, factors.y}); }
/// From +X towards +Y.
glm::dmat3 turning(double degrees);
void transform_points(Polyline& points, const glm::dmat3& matrix);

/// center + axes * (cos a, sin a), for a from `start` to `start + sweep`, in degrees.
struct Arc {
  glm::dvec2 center;
  glm::dmat2 axes;
  double start = 0, sweep = 360;

  [[nodiscard]] glm::dvec2 point_at(double share) const;
};

/// Adds the points of an arc that lie between its ends. `segments` is rounded up.
void add_inner_points(const Arc& arc, double segments, Polyline& points, Ledger& ledger);

}  // namespace kerf::drawings
