#include "modeling/region.hpp"

#include <algorithm>
#include <polyclipping/clipper.hpp>
#include <span>

#include "modeling/tessellation.hpp"
#include "scene/degrees.hpp"
#include "scene/limits.hpp"
#include "util/fail.hpp"

namespace kerf::modeling {
namespace {
namespace clipper = ClipperLib;

/// Maps some outlines to Clipper's whole numbers and back.
class Lattice {
 public:
  Lattice(Grid grid, std::initializer_list<const Region*> regions, double margin = 0) : grid_(grid) {
    double reach = 0;
    for (const auto* region : regions) reach = std::max(reach, max_component(bounds_of(*region).reach()));
    reach += margin;
    if (!(reach <= kLargest)) fail("an outline reaches past the limit of {:g}", limits::kOperandMagnitude);
    steps_per_unit = grid == Grid::fine ? 0x1p28 : 0x1p16;
    if (reach == 0) return;
    // Clipper takes 62 bits, and a tiny outline gets at least 24.
    const double per_reach = std::exp2(-std::ceil(std::log2(std::max(reach, 1e-100))));
    steps_per_unit = std::clamp(steps_per_unit, grid == Grid::fine ? 0x1p24 * per_reach : 0, 0x1p60 * per_reach);
  }

  [[nodiscard]] clipper::Paths to_paths(const std::vector<Outline>& outlines) const {
    clipper::Paths paths;
    for (const auto& outline : outlines) {
      paths.emplace_back().reserve(outline.size());
      for (const auto& point : outline) {
        const auto scaled = point * steps_per_unit;
        const glm::i64vec2 whole(grid_ == Grid::fine ? glm::round(scaled) : scaled);
        paths.back().emplace_back(whole.x, whole.y);
      }
    }
    return paths;
  }

  /// Leaves out the spikes and slivers that rounding makes, which an offset would turn into gaps.
  [[nodiscard]] Region to_region(clipper::Paths paths) const {
    clipper::CleanPolygons(paths);
    Region region;
    for (const auto& path : paths) {
      if (path.size() < 3) continue;
      region.emplace_back().reserve(path.size());
      for (const auto& point : path) region.back().push_back(glm::dvec2(point.X, point.Y) / steps_per_unit);
    }
    return region;
  }

  double steps_per_unit;

 private:
  static constexpr double kLargest = 4 * limits::kOperandMagnitude;
  Grid grid_;
};

Region clipped(clipper::ClipType type, const Region& subject, const Region& clip, clipper::PolyFillType rule,
               Grid grid) {
  const Lattice lattice(grid, {&subject, &clip});
  clipper::Clipper engine;
  engine.AddPaths(lattice.to_paths(subject), clipper::ptSubject, true);
  engine.AddPaths(lattice.to_paths(clip), clipper::ptClip, true);
  clipper::Paths result;
  engine.Execute(type, result, rule, rule);
  return lattice.to_region(std::move(result));
}

clipper::JoinType join_type(Join join) {
  return join == Join::round ? clipper::jtRound : join == Join::miter ? clipper::jtMiter : clipper::jtSquare;
}

clipper::Paths offset_paths(const clipper::Paths& paths, double steps, clipper::JoinType join, int sides = 4) {
  constexpr double kMiterLimit = 1e6;
  clipper::ClipperOffset engine(kMiterLimit, std::abs(steps) * (1 - cos_degrees(180.0 / sides)));
  engine.AddPaths(paths, join, clipper::etClosedPolygon);
  clipper::Paths result;
  engine.Execute(result, steps);
  return result;
}

/// The raw offset curve of Chen and McMains (2005), whose positive winding is the offset with round joins.
/// Clipper makes the same curve, but cannot round the number of facets up.
clipper::Path raw_offset_curve(const clipper::Path& path, double steps, int sides) {
  constexpr double kRounding = 1e-6;
  const auto point = [&](size_t i) { return glm::dvec2(path[i % path.size()].X, path[i % path.size()].Y); };
  const auto shift = [&](size_t edge) {
    const auto along = glm::normalize(point(edge + 1) - point(edge));
    return steps * glm::dvec2(along.y, -along.x);
  };
  clipper::Path curve;
  for (size_t i = 1; i <= path.size(); ++i) {
    const auto add = [&, corner = path[i % path.size()]](const glm::dvec2& by) {
      curve.emplace_back(corner.X + std::llround(by.x), corner.Y + std::llround(by.y));
    };
    const auto from = shift(i - 1);
    const auto to = shift(i);
    add(from);
    if (glm::distance(from, to) < 1) continue;
    const double degrees = glm::degrees(std::atan2(perp_dot(from, to), glm::dot(from, to)));
    if (degrees * steps < 0) add(glm::dvec2(0));
    const double share = degrees * steps < 0 ? 0 : std::abs(degrees) * sides / 360;
    for (int facet = 1; facet < share - kRounding; ++facet) {
      const auto turn = direction_at(std::copysign(360.0 * facet / sides, degrees));
      add(from * turn.x + glm::dvec2(-from.y, from.x) * turn.y);
    }
    add(to);
  }
  return curve;
}

clipper::Paths round_offset_paths(const clipper::Paths& paths, double steps, int sides) {
  clipper::Clipper engine;
  for (const auto& path : paths) engine.AddPath(raw_offset_curve(path, steps, sides), clipper::ptSubject, true);
  clipper::Paths result;
  engine.Execute(clipper::ctUnion, result, clipper::pftPositive, clipper::pftPositive);
  return result;
}

/// Rounding parts edges that were meant to coincide, unless they lie along an axis. This is how far, in steps.
double hairline_width(const Region& region, const Lattice& lattice) {
  constexpr double kLeastSteps = 8;
  constexpr double kShareOfSize = 1e-7;
  return std::max(kLeastSteps, kShareOfSize * max_component(bounds_of(region).size()) * lattice.steps_per_unit);
}

/// With a positive width it closes the slits between outlines that abut; with a negative one it removes the slivers
/// that a flush cut leaves. Either way the outlines are moved by `width`, and the caller takes that back.
clipper::Paths absorb_hairlines(const clipper::Paths& paths, double width) {
  auto result = offset_paths(paths, width, clipper::jtMiter);
  clipper::CleanPolygons(result, std::abs(width) / 2);
  return result;
}

/// Pairwise, in a balanced tree: many overlapping outlines at once would cross each other quadratically often.
Region united(std::span<Region> regions, Grid grid, const std::stop_token& stop) {
  throw_if_stopped(stop);
  if (regions.size() <= 1) return regions.empty() ? Region() : std::move(regions[0]);
  const size_t half = regions.size() / 2;
  return clipped(clipper::ctUnion, united(regions.first(half), grid, stop), united(regions.subspan(half), grid, stop),
                 clipper::pftNonZero, grid);
}

struct BoundedRegion {
  Bounds bounds;
  Region region;
};

/// As `united`, for many regions. Clipper's time grows with the corners times the edges beside each. So this halves the
/// regions by their places, and gives it only the outlines that reach the other half.
BoundedRegion unite_by_place(std::span<BoundedRegion> parts, Grid grid, const std::stop_token& stop) {
  throw_if_stopped(stop);
  if (parts.size() == 1) return {parts[0].bounds, filled(parts[0].region, FillRule::nonzero, grid)};
  BoundedRegion all;
  for (const auto& part : parts) all.bounds.add(part.bounds);
  const size_t half = parts.size() / 2;
  std::ranges::nth_element(
      parts, parts.begin() + static_cast<std::ptrdiff_t>(half), {},
      [axis = all.bounds.longest_axis()](const BoundedRegion& part) { return part.bounds.center()[axis]; });
  std::array halves{unite_by_place(parts.first(half), grid, stop), unite_by_place(parts.subspan(half), grid, stop)};
  constexpr double kRounding = 0x1p-14;
  std::array<Region, 2> near;
  for (size_t i = 0; i < 2; ++i) {
    const auto reach = halves.at(1 - i).bounds.grown(glm::dvec3(kRounding));
    for (auto& outline : halves.at(i).region) {
      Bounds own;
      for (const auto& point : outline) own.add(glm::dvec3(point, 0));
      (own.overlaps(reach) ? near.at(i) : all.region).push_back(std::move(outline));
    }
  }
  append(all.region, clipped(clipper::ctUnion, near[0], near[1], clipper::pftNonZero, grid));
  return all;
}

}  // namespace

Region filled(const std::vector<Outline>& outlines, FillRule rule, Grid grid) {
  return clipped(clipper::ctUnion, outlines, {}, rule == FillRule::even_odd ? clipper::pftEvenOdd : clipper::pftNonZero,
                 grid);
}

Region combined(CsgOp op, std::vector<Region> operands, Grid grid, const std::stop_token& stop) {
  if (op == CsgOp::unite || op == CsgOp::group || operands.size() <= 1) {
    std::erase(operands, Region());
    constexpr size_t kMany = 256;
    if (operands.size() < kMany) return united(operands, grid, stop);
    std::vector<BoundedRegion> parts;
    parts.reserve(operands.size());
    for (auto& operand : operands) parts.push_back({bounds_of(operand), std::move(operand)});
    return unite_by_place(parts, grid, stop).region;
  }
  const auto others = std::span(operands).subspan(1);
  if (op == CsgOp::subtract)
    return clipped(clipper::ctDifference, operands[0], united(others, grid, stop), clipper::pftNonZero, grid);
  for (const auto& other : others)
    operands[0] = clipped(clipper::ctIntersection, operands[0], other, clipper::pftNonZero, grid);
  return std::move(operands[0]);
}

Region offset(const Region& region, double distance, Join join, ArcFacets arcs, Grid grid) {
  constexpr double kMostOfDistance = 1e-3;
  const Lattice lattice(grid, {&region}, std::abs(distance));
  const double steps = distance * lattice.steps_per_unit;
  // The offset would widen a hairline of the other kind to twice its distance.
  const double hairline =
      -std::copysign(std::min(hairline_width(region, lattice), kMostOfDistance * std::abs(steps)), steps);
  const auto paths = absorb_hairlines(lattice.to_paths(region), hairline);
  return lattice.to_region(join == Join::round && arcs.rounds_up
                               ? round_offset_paths(paths, steps - hairline, arcs.sides)
                               : offset_paths(paths, steps - hairline, join_type(join), arcs.sides));
}

Region stroke(const Outline& line, double width, Join join, Cap cap) {
  constexpr double kMiterLimit = 2;
  constexpr int kSides = 128;
  const Region lines{line};
  const Lattice lattice(Grid::fine, {&lines}, width);
  const double steps = width / 2 * lattice.steps_per_unit;
  clipper::ClipperOffset engine(kMiterLimit, steps * (1 - cos_degrees(180.0 / kSides)));
  engine.AddPaths(lattice.to_paths(lines), join_type(join),
                  cap == Cap::round  ? clipper::etOpenRound
                  : cap == Cap::butt ? clipper::etOpenButt
                                     : clipper::etOpenSquare);
  clipper::Paths result;
  engine.Execute(result, steps);
  return lattice.to_region(std::move(result));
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

Region without_holes(const Region& region, Grid grid) {
  // Outlines that abut may enclose a hole together.
  const Lattice lattice(grid, {&region});
  const double hairline = hairline_width(region, lattice);
  auto paths = absorb_hairlines(lattice.to_paths(region), hairline);
  std::erase_if(paths, [](const clipper::Path& path) { return !clipper::Orientation(path); });
  return lattice.to_region(offset_paths(paths, -hairline, clipper::jtMiter));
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
