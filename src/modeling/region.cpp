#include "modeling/region.hpp"

#include <algorithm>
#include <polyclipping/clipper.hpp>
#include <span>

#include "modeling/degrees.hpp"
#include "modeling/tessellation.hpp"
#include "scene/limits.hpp"
#include "util/fail.hpp"

namespace kerf::modeling {
namespace {
namespace clipper = ClipperLib;

double steps_per_unit(Grid grid) { return grid == Grid::fine ? 0x1p28 : 0x1p16; }

clipper::Paths to_paths(const std::vector<Outline>& outlines, Grid grid) {
  clipper::Paths paths;
  for (const auto& outline : outlines) {
    paths.emplace_back().reserve(outline.size());
    for (const auto& point : outline) {
      if (!(glm::length(point) < 2 * limits::kMagnitude))
        fail("an outline reaches past the limit of {:g}", limits::kMagnitude);
      const auto scaled = point * steps_per_unit(grid);
      const glm::i64vec2 whole(grid == Grid::fine ? glm::round(scaled) : scaled);
      paths.back().emplace_back(whole.x, whole.y);
    }
  }
  return paths;
}

/// Leaves out the spikes and slivers that rounding makes, which an offset would turn into gaps.
Region to_region(clipper::Paths paths, Grid grid) {
  clipper::CleanPolygons(paths);
  Region region;
  for (const auto& path : paths) {
    if (path.size() < 3) continue;
    region.emplace_back().reserve(path.size());
    for (const auto& point : path) region.back().push_back(glm::dvec2(point.X, point.Y) / steps_per_unit(grid));
  }
  return region;
}

Region clipped(clipper::ClipType type, const Region& subject, const Region& clip, clipper::PolyFillType rule,
               Grid grid) {
  clipper::Clipper engine;
  engine.AddPaths(to_paths(subject, grid), clipper::ptSubject, true);
  engine.AddPaths(to_paths(clip, grid), clipper::ptClip, true);
  clipper::Paths result;
  engine.Execute(type, result, rule, rule);
  return to_region(std::move(result), grid);
}

/// Pairwise, in a balanced tree: many overlapping outlines at once would cross each other quadratically often.
Region united(std::span<Region> regions, Grid grid, const std::stop_token& stop) {
  throw_if_stopped(stop);
  if (regions.size() <= 1) return regions.empty() ? Region() : std::move(regions[0]);
  const size_t half = regions.size() / 2;
  return clipped(clipper::ctUnion, united(regions.first(half), grid, stop), united(regions.subspan(half), grid, stop),
                 clipper::pftNonZero, grid);
}

}  // namespace

Region filled(const std::vector<Outline>& outlines, FillRule rule, Grid grid) {
  return clipped(clipper::ctUnion, outlines, {}, rule == FillRule::even_odd ? clipper::pftEvenOdd : clipper::pftNonZero,
                 grid);
}

Region combined(CsgOp op, std::vector<Region> operands, Grid grid, const std::stop_token& stop) {
  if (op == CsgOp::unite || operands.size() <= 1) {
    std::erase(operands, Region());
    return united(operands, grid, stop);
  }
  const auto others = std::span(operands).subspan(1);
  if (op == CsgOp::subtract)
    return clipped(clipper::ctDifference, operands[0], united(others, grid, stop), clipper::pftNonZero, grid);
  for (const auto& other : others)
    operands[0] = clipped(clipper::ctIntersection, operands[0], other, clipper::pftNonZero, grid);
  return std::move(operands[0]);
}

Region offset(const Region& region, double distance, Join join, int sides, Grid grid) {
  constexpr double kMiterLimit = 1e6;
  const double steps = distance * steps_per_unit(grid);
  clipper::ClipperOffset engine(kMiterLimit, std::abs(steps) * (1 - cos_degrees(180.0 / sides)));
  engine.AddPaths(to_paths(region, grid),
                  join == Join::round   ? clipper::jtRound
                  : join == Join::miter ? clipper::jtMiter
                                        : clipper::jtSquare,
                  clipper::etClosedPolygon);
  clipper::Paths result;
  engine.Execute(result, steps);
  return to_region(std::move(result), grid);
}

Region minkowski_sum(const Region& a, const Region& b, Grid grid, const std::stop_token& stop) {
  const auto others = convex_parts(b, stop);
  std::vector<Region> sums;
  for (const auto& part : convex_parts(a, stop)) {
    std::vector<Region> with_part;
    for (const auto& other : others) {
      require_few_points(1.0 * static_cast<double>(part.size() * other.size()));
      Outline points;
      for (const auto& p : part) {
        for (const auto& q : other) points.push_back(p + q);
      }
      with_part.push_back(convex_hull(std::move(points)));
    }
    sums.push_back(united(with_part, grid, stop));
  }
  return united(sums, grid, stop);
}

Region without_holes(Region region, Grid grid) {
  std::erase_if(region, [](const Outline& outline) { return signed_area(outline) < 0; });
  return filled(region, FillRule::nonzero, grid);
}

Region transformed(Region region, const glm::dmat4& matrix) {
  for (auto& outline : region) {
    for (auto& point : outline) point = matrix * glm::dvec4(point, 0, 1);
    if (glm::determinant(glm::dmat2(matrix)) < 0) std::ranges::reverse(outline);
  }
  return region;
}

/// Andrew's monotone chain.
Region convex_hull(Outline points) {
  std::ranges::sort(points, {}, [](const glm::dvec2& point) { return std::pair(point.x, point.y); });
  Outline hull;
  for (int pass = 0; pass < 2 && !points.empty(); ++pass) {
    const size_t first = hull.size();
    for (const auto& point : points) {
      while (hull.size() >= first + 2 && perp_dot(hull.back() - hull.end()[-2], point - hull.back()) <= 0)
        hull.pop_back();
      hull.push_back(point);
    }
    hull.pop_back();
    std::ranges::reverse(points);
  }
  return hull.size() < 3 ? Region() : Region{hull};
}

}  // namespace kerf::modeling
