#include "scad_geometry/slices.hpp"

#include <cmath>
#include <numeric>
#include <queue>

#include "modeling/sweeps.hpp"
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

/// Of each edge, its greatest length in any layer.
std::vector<double> longest_lengths(const Outline& outline, const std::vector<glm::dmat2>& layers) {
  std::vector<double> lengths(outline.size());
  for (size_t i = 0; i < outline.size(); ++i) {
    for (const auto& layer : layers)
      lengths[i] = std::max(lengths[i], glm::length(layer * (outline[(i + 1) % outline.size()] - outline[i])));
  }
  return lengths;
}

/// Shares at most `total` pieces out among edges, by Webster's method. Edges that tie get a piece all together or not
/// at all, so that a symmetric outline stays so.
std::vector<double> apportion(const std::vector<double>& lengths, double total) {
  constexpr double kTie = 0.999;
  std::vector<double> pieces(lengths.size(), 1);
  std::priority_queue<std::pair<double, size_t>> claims;
  const auto claim = [&](size_t edge) { claims.emplace(lengths[edge] / (pieces[edge] + 0.5), edge); };
  for (size_t edge = 0; edge < lengths.size(); ++edge) claim(edge);
  for (auto left = static_cast<std::ptrdiff_t>(total) - std::ssize(lengths);;) {
    std::vector<size_t> tied;
    for (const double best = claims.top().first; !claims.empty() && claims.top().first >= kTie * best; claims.pop())
      tied.push_back(claims.top().second);
    if ((left -= std::ssize(tied)) < 0) return pieces;
    for (const size_t edge : tied) {
      ++pieces[edge];
      claim(edge);
    }
  }
}

/// How many pieces each edge of an outline becomes.
std::vector<double> piece_counts(const op::LinearExtrude& extrusion, const std::vector<double>& lengths) {
  const auto& [fn, fa, fs, fe, rules] = extrusion.resolution;
  if (extrusion.segments || fn > 0) {
    const double total = extrusion.segments.value_or(std::isfinite(fn) ? fn : 0);
    modeling::require_few_points(total);
    return apportion(lengths, total);
  }
  auto pieces = lengths;
  for (auto& count : pieces) count = std::max(std::ceil(count / fs), 1.0);
  const double most = std::ceil(360 / fa);
  return std::reduce(pieces.begin(), pieces.end()) < most ? pieces : apportion(lengths, most);
}

}  // namespace

modeling::Region divide_edges(const op::LinearExtrude& extrusion, modeling::Region profile) {
  const bool is_uniform = extrusion.scale.x == extrusion.scale.y;
  if (!extrusion.resolution.rules->divides_twisted_edges || (extrusion.twist == 0 && is_uniform)) return profile;
  const int slices = is_uniform ? 1 : slice_count(extrusion, profile);
  for (auto& outline : profile) {
    modeling::require_few_points(6.0 * slices * static_cast<double>(outline.size()));
    const auto pieces = piece_counts(
        extrusion, longest_lengths(outline, modeling::twisted_layers(extrusion.twist, extrusion.scale, slices)));
    Outline divided;
    for (size_t i = 0; i < outline.size(); ++i) {
      for (int piece = 0; piece < pieces[i]; ++piece)
        divided.push_back(glm::mix(outline[i], outline[(i + 1) % outline.size()], piece / pieces[i]));
    }
    outline = std::move(divided);
  }
  return profile;
}

int slice_count(const op::LinearExtrude& extrusion, const modeling::Region& profile) {
  const auto& [fn, fa, fs, fe, rules] = extrusion.resolution;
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
    count = std::fmax(count, fn > 0   ? std::ceil(twist / 360 * fn)
                             : fe > 0 ? extrusion.resolution.arc_sides(radius, twist)
                                      : std::ceil(std::min(twist / fa, length / fs)));
  }
  if (std::isfinite(fn) && (twist == 0 || (!is_uniform && rules->slices_for_twist_and_scale)))
    count = std::max(count, fn > 0 ? std::floor(fn) : std::ceil(std::hypot(shift, extrusion.height) / fs));
  // Slices of flat sides would only add triangles.
  if (twist == 0 && is_uniform) return 1;
  return static_cast<int>(std::clamp(extrusion.slices.value_or(count), 1.0, limits::kMagnitude));
}

}  // namespace kerf::scad
