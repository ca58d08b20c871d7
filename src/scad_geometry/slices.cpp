#include "scad_geometry/slices.hpp"

#include <cmath>

#include "scene/limits.hpp"

namespace kerf::scad {
namespace {

/// The length, seen from above, of the path of a point at that radius. With a scale, OpenSCAD takes the radius for the
/// wide end of an Archimedean spiral.
double turning_length(double radius, double radians, double scale) {
  if (scale == 1) return radius * radians;
  const double end = radians * std::max(scale, 1.0) / std::abs(scale - 1);
  const auto arc = [](double angle) { return (angle * std::hypot(1, angle) + std::asinh(angle)) / 2; };
  return radius / end * (arc(end) - arc(end - radians));
}

}  // namespace

int slice_count(const op::LinearExtrude& extrusion, const modeling::Region& profile) {
  const auto& [fn, fa, fs] = extrusion.resolution;
  const auto& scale = extrusion.scale;
  double radius = 0;
  double shift = 0;
  for (const auto& outline : profile) {
    for (const auto& point : outline) {
      radius = std::max(radius, glm::length(point));
      shift = std::max(shift, glm::length(point - point * scale));
    }
  }
  const double twist = std::abs(extrusion.twist);
  const bool is_uniform = scale.x == scale.y;
  double count = std::ceil(twist / 120);
  if (std::isfinite(fn) && twist != 0) {
    const double length =
        std::hypot(turning_length(radius, glm::radians(twist), is_uniform ? scale.x : 1), extrusion.height);
    count = std::fmax(count, std::ceil(fn > 0 ? twist / 360 * fn : std::min(twist / fa, length / fs)));
  }
  if (std::isfinite(fn) && twist == 0)
    count = std::max(count, fn > 0 ? std::floor(fn) : std::ceil(std::hypot(shift, extrusion.height) / fs));
  // Slices of flat sides would only add triangles.
  if (twist == 0 && is_uniform) return 1;
  return static_cast<int>(std::clamp(extrusion.slices.value_or(count), 1.0, limits::kMagnitude));
}

}  // namespace kerf::scad
