// A line sweeps the polygon. Each gap between the edges that it crosses is a monotone polygon, or two that have just
// met, and those are triangulated as they grow (Garey, Johnson, Preparata and Tarjan 1978). The winding number of a gap
// says which way its triangles face. Coordinates are rounded to whole numbers, so all turns are exact.
#include "solid/triangulation.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <map>
#include <numeric>
#include <span>
#include <utility>

#include "solid/isolation.hpp"
#include "solid/junctions.hpp"

namespace kerf::solid {
namespace {

struct SweepPoint {
  double x, y;
  std::uint32_t vertex;
  auto operator<=>(const SweepPoint&) const = default;  // NOLINT(modernize-use-nullptr): clang-tidy 14 misreads it.
};

/// Positive if `c` is to the left of the line from `a` to `b`. The differences are exact, and by Kahan's algorithm so
/// is the sign.
double turn(const SweepPoint& a, const SweepPoint& b, const SweepPoint& c) {
  const double right = (b.y - a.y) * (c.x - a.x);
  if (const double rough = (b.x - a.x) * (c.y - a.y) - right; std::abs(rough) > 1e-15 * std::abs(right)) return rough;
  return std::fma(b.x - a.x, c.y - a.y, -right) - std::fma(b.y - a.y, c.x - a.x, -right);
}

/// Rounds the points of polygons to whole numbers of 51 bits.
struct Projection {
  const std::vector<glm::dvec3>& vertices;
  glm::dvec3 center;
  double scale;
  int axis = 0;

  SweepPoint operator()(std::uint32_t vertex) const {
    const auto point = (vertices[vertex] - center) * scale;
    const auto whole = [](double value) { return static_cast<double>(static_cast<std::int64_t>(value)); };
    return {whole(point[(axis + 1) % 3]), whole(point[(axis + 2) % 3]), vertex};
  }
};

struct Triangle : glm::uvec3 {
  Paint paint{0};
};

class Sweep {
 public:
  Sweep(const Projection& project, std::vector<Triangle>& triangles) : project_(project), triangles_(triangles) {}

  /// Returns false if edges cross.
  bool run(const Polygon& polygon) {
    is_even_odd_ = polygon.is_even_odd;
    segments_.clear();
    ends_.clear();
    gaps_.assign(1, {});
    for (const auto& edge : polygon.edges) {
      const auto from = project_(edge.from);
      const auto to = project_(edge.to);
      segments_.push_back(from < to ? Segment{from, to, {1, edge.jump}} : Segment{to, from, {-1, -edge.jump}});
      ends_.push_back(segments_.back().last);
    }
    std::ranges::sort(segments_, {}, [](const Segment& each) { return std::tie(each.first, each.last); });
    std::ranges::sort(ends_);
    auto start = segments_.begin();
    for (auto end = ends_.begin(); end != ends_.end();) {
      const auto point = start != segments_.end() ? std::min(start->first, *end) : *end;
      size_t ending = 0;
      for (; end != ends_.end() && *end == point; ++end) ++ending;
      const auto first = start;
      while (start != segments_.end() && start->first == point) ++start;
      if (!visit(point, ending, {first, start})) return false;
    }
    return true;
  }

 private:
  /// The winding number of a gap, and twice its paint times that.
  struct Cover {
    int winding = 0;
    Paint paint{0};
  };

  struct Segment {
    SweepPoint first, last;
    Cover gain;  ///< From below to above.
  };

  /// What is left of a monotone polygon: a concave chain, whose last point is on its upper or lower side.
  struct Chain {
    std::vector<SweepPoint> points;
    bool is_upper = false;
  };

  struct Gap {
    const Segment* floor = nullptr;
    Cover cover;
    Chain chain;
    Chain second;  ///< Above the first, if two have met at their last point.
  };

  void add_triangle(const SweepPoint& a, const SweepPoint& b, const SweepPoint& c, bool is_flipped,
                    const Cover& cover) {
    if (cover.winding == 0) return;
    const auto corners = is_flipped != (cover.winding < 0) ? glm::uvec3(b.vertex, a.vertex, c.vertex)
                                                           : glm::uvec3(a.vertex, b.vertex, c.vertex);
    triangles_.insert(triangles_.end(), std::abs(cover.winding), {corners, cover.paint / (2 * cover.winding)});
  }

  void close(Chain& chain, const SweepPoint& point, const Cover& cover) {
    for (size_t i = 1; i < chain.points.size(); ++i)
      add_triangle(chain.points[i - 1], chain.points[i], point, chain.is_upper, cover);
    chain.points.clear();
  }

  void extend(Chain& chain, const SweepPoint& point, bool is_upper, const Cover& cover) {
    if (cover.winding == 0) return;
    auto& points = chain.points;
    if (chain.is_upper != is_upper) {
      const auto last = points.back();
      close(chain, point, cover);
      points.push_back(last);
    }
    chain.is_upper = is_upper;
    for (; points.size() > 1 && turn(points.end()[-2], points.back(), point) * (is_upper ? -1 : 1) > 0;
         points.pop_back())
      add_triangle(points.end()[-2], points.back(), point, is_upper, cover);
    points.push_back(point);
  }

  /// A point within a gap cuts it in two. Returns the upper chain, and leaves the lower one.
  static Chain divide(Gap& gap) {
    if (gap.cover.winding == 0 || !gap.second.points.empty()) return std::exchange(gap.second, {});
    Chain other{{gap.chain.points.back()}};
    if (!gap.chain.is_upper) std::swap(other, gap.chain);
    return other;
  }

  /// Ends the gaps between the segments that end at the point. Returns the chain of the gap above them.
  Chain pass_ends(const SweepPoint& point, size_t below, size_t above) {
    close(gaps_[below].second, point, gaps_[below].cover);
    for (size_t i = below + 1; i < above; ++i) {
      for (auto* chain : {&gaps_[i].chain, &gaps_[i].second}) close(*chain, point, gaps_[i].cover);
    }
    auto& gap = gaps_[above];
    if (gap.second.points.empty()) return std::move(gap.chain);
    close(gap.chain, point, gap.cover);
    return std::move(gap.second);
  }

  bool visit(const SweepPoint& point, size_t ending, std::span<Segment> starting) {
    const auto is_under = [&](const Gap& gap) { return turn(gap.floor->first, gap.floor->last, point) > 0; };
    const size_t below = std::partition_point(gaps_.begin() + 1, gaps_.end(), is_under) - gaps_.begin() - 1;
    const size_t above = below + ending;
    for (size_t i = below + 1; i <= above; ++i) {
      if (i == gaps_.size() || gaps_[i].floor->last != point) return false;
    }
    const auto top = gaps_[above].cover;
    auto upper = ending == 0 ? divide(gaps_[below]) : pass_ends(point, below, above);
    extend(gaps_[below].chain, point, true, gaps_[below].cover);
    extend(upper, point, false, top);

    const auto place = gaps_.begin() + static_cast<std::ptrdiff_t>(below) + 1;
    const auto change = std::ssize(starting) - static_cast<std::ptrdiff_t>(ending);
    change > 0 ? gaps_.insert(place, change, {}) : gaps_.erase(place, place - change);
    if (starting.empty()) {
      gaps_[below].second = std::move(upper);
      return true;
    }
    // An insertion sort, as there are few, and as a segment of no length compares with none.
    for (size_t i = 1; i < starting.size(); ++i) {
      for (size_t k = i; k > 0 && turn(point, starting[k].last, starting[k - 1].last) > 0; --k)
        std::swap(starting[k], starting[k - 1]);
    }
    for (size_t i = 0; i < starting.size(); ++i) {
      const auto [winding, paint] = gaps_[below + i].cover;
      const auto& gain = starting[i].gain;
      auto& gap = gaps_[below + 1 + i] = {&starting[i],
                                          {is_even_odd_ ? 1 - winding : winding + gain.winding, paint + gain.paint}};
      if (i + 1 < starting.size() && gap.cover.winding != 0) gap.chain.points = {point};
    }
    gaps_[below + starting.size()].chain = std::move(upper);
    return true;
  }

  const Projection& project_;
  std::vector<Triangle>& triangles_;
  bool is_even_odd_ = false;
  std::vector<Segment> segments_;
  std::vector<SweepPoint> ends_;
  std::vector<Gap> gaps_;  ///< From the bottom up. The first is outside.
};

class Triangulator {
 public:
  Triangulator(const Projection& project, double tolerance, std::vector<Triangle>& triangles)
      : project_(project), thinnest_(4 * tolerance), triangles_(triangles) {}

  bool has_overlaps = false;

  void add(const Polygon& polygon) {
    const auto& edges = polygon.edges;
    project_.axis = polygon.axis;
    if (edges.empty()) return;
    if (edges.size() == 3 && !polygon.is_even_odd) return add_fan(edges, edges[0].jump / 2);
    const size_t first = triangles_.size();
    if ((polygon.is_even_odd || !add_convex_quadrilateral(edges)) && !sweep_.run(polygon)) {
      has_overlaps = true;
      triangles_.resize(first);
      auto outline = edges;
      for (auto& edge : outline) edge.jump = Paint(0);
      cancel_opposite_edges(outline);
      return add_fan(outline, glm::abs(edges[0].jump) / 2);
    }
    const auto own = std::span(triangles_).subspan(first);
    if (std::ranges::any_of(own, [&](const glm::uvec3& each) { return height_of(each) < thinnest_; }))
      flip_slivers(own);
  }

 private:
  /// That has the right boundary whatever the loops are like, but its triangles may overlap.
  void add_fan(const std::vector<Edge>& edges, const Paint& paint) {
    for (const auto& [from, to, jump] : edges) {
      if (const auto hub = edges[0].from; from != hub && to != hub) triangles_.push_back({{hub, from, to}, paint});
    }
  }

  bool add_convex_quadrilateral(const std::vector<Edge>& edges) {
    if (edges.size() != 4) return false;
    std::array<SweepPoint, 4> corners{project_(edges[0].from)};
    for (size_t i = 1; i < 4; ++i)
      corners.at(i) = project_(std::ranges::find(edges, corners.at(i - 1).vertex, &Edge::from)->to);
    const auto& [a, b, c, d] = corners;
    if (turn(a, b, c) * turn(a, c, d) <= 0) return false;
    triangles_.insert(triangles_.end(), {{{a.vertex, b.vertex, c.vertex}, edges[0].jump / 2},
                                         {{a.vertex, c.vertex, d.vertex}, edges[0].jump / 2}});
    return true;
  }

  /// Over its longest side.
  [[nodiscard]] double height_of(const glm::uvec3& triangle) const {
    const auto& vertices = project_.vertices;
    double longest = 0;
    for (int i = 0; i < 3; ++i) {
      const auto side = vertices[triangle[i]] - vertices[triangle[(i + 1) % 3]];
      longest = std::max(longest, glm::dot(side, side));
    }
    const auto area = area_vector(vertices, triangle);
    return std::sqrt(glm::dot(area, area) / longest);
  }

  [[nodiscard]] double area_of(const glm::uvec3& t) const { return turn(project_(t.x), project_(t.y), project_(t.z)); }

  /// Nearly collinear corners make slivers, which rounding could turn over. An edge of one is flipped if that makes the
  /// thinner of its two triangles thicker.
  void flip_slivers(std::span<Triangle> triangles) const {
    std::map<std::pair<std::uint32_t, std::uint32_t>, size_t> owner;
    std::vector<size_t> pending;
    const auto enter = [&](size_t index) {
      for (int i = 0; i < 3; ++i) owner[{triangles[index][i], triangles[index][(i + 1) % 3]}] = index;
      pending.push_back(index);
    };
    for (size_t i = 0; i < triangles.size(); ++i) enter(i);
    while (!pending.empty()) {
      const size_t index = pending.back();
      pending.pop_back();
      const auto one = triangles[index];
      for (int i = 0; i < 3 && height_of(one) < thinnest_; ++i) {
        const auto [a, b, c] = std::tuple(one[i], one[(i + 1) % 3], one[(i + 2) % 3]);
        const auto twin = owner.find({b, a});
        if (twin == owner.end()) continue;
        const size_t neighbor = twin->second;
        const auto other = triangles[neighbor];
        const auto d = other.x + other.y + other.z - a - b;
        // A sliver's paint hardly shows.
        const std::array<Triangle, 2> flipped{{{{c, a, d}, other.paint}, {{d, b, c}, other.paint}}};
        if (!has_edge(other, b, a) || c == d || area_of(flipped[0]) * area_of(flipped[1]) <= 0 ||
            std::min(height_of(flipped[0]), height_of(flipped[1])) <=
                1.001 * std::min(height_of(one), height_of(other)))
          continue;
        std::tie(triangles[index], triangles[neighbor]) = std::tie(flipped[0], flipped[1]);
        enter(index);
        enter(neighbor);
        break;
      }
    }
  }

  static bool has_edge(const glm::uvec3& t, std::uint32_t from, std::uint32_t to) {
    return (t.x == from && t.y == to) || (t.y == from && t.z == to) || (t.z == from && t.x == to);
  }

  Projection project_;
  double thinnest_;
  std::vector<Triangle>& triangles_;
  Sweep sweep_{project_, triangles_};
};

}  // namespace

Triangulation triangulate(PolygonMesh mesh, double tolerance) {
  constexpr size_t kEdgesPerTask = 2000;
  Bounds bounds;
  std::vector<size_t> starts{0};
  for (size_t i = 0, edges = 0; i < mesh.polygons.size(); ++i) {
    for (const auto& edge : mesh.polygons[i].edges) bounds.add(mesh.vertices[edge.from]);
    edges += mesh.polygons[i].edges.size();
    if (edges < kEdgesPerTask && i + 1 < mesh.polygons.size()) continue;
    starts.push_back(i + 1);
    edges = 0;
  }
  if (bounds.empty()) return {};
  const Projection project{mesh.vertices, bounds.center(), 0x1p51 / max_component(bounds.size())};
  std::vector<std::vector<Triangle>> batches(starts.size() - 1);
  std::atomic<bool> has_overlaps = false;
  tbb::parallel_for(size_t{0}, batches.size(), [&](size_t batch) {
    Triangulator triangulator(project, tolerance, batches[batch]);
    for (size_t i = starts[batch]; i < starts[batch + 1]; ++i) triangulator.add(std::exchange(mesh.polygons[i], {}));
    if (triangulator.has_overlaps) has_overlaps = true;
  });
  Triangulation result{{{std::move(mesh.vertices)}}, has_overlaps};
  for (const auto& batch : batches) {
    result.mesh.triangles.insert(result.mesh.triangles.end(), batch.begin(), batch.end());
    for (const auto& triangle : batch) result.paints.push_back(triangle.paint);
  }
  drop_unused_vertices(result.mesh);
  return result;
}

IndexedMesh triangulate_outlines(const std::vector<Outline>& outlines, const std::stop_token& stop) {
  // What floats could tell apart. It is above the hairlines between outlines that were turned and then united.
  constexpr double kTolerance = 0x1p-25;
  // Beyond that, an outline may be a huge cutter with small details.
  constexpr double kLargestSize = 100;
  PolygonMesh mesh{.polygons = {{.axis = 2, .is_even_odd = true}}};
  auto& edges = mesh.polygons[0].edges;
  Bounds bounds;
  for (const auto& outline : outlines) {
    const size_t first = mesh.vertices.size();
    for (size_t i = 0; i < outline.size(); ++i) {
      bounds.add(mesh.vertices.emplace_back(outline[i], 0));
      edges.push_back(
          {static_cast<std::uint32_t>(first + i), static_cast<std::uint32_t>(first + (i + 1) % outline.size())});
    }
  }
  if (edges.empty()) return {};
  const double tolerance =
      kTolerance * std::min(max_component(bounds.size()), kLargestSize) + 1e-15 * max_component(bounds.reach());
  return run_in_isolation([&] {
    std::vector<std::uint32_t> members(edges.size());
    std::iota(members.begin(), members.end(), 0);
    auto target = members;
    weld_vertices(mesh.vertices, members, tolerance, target);
    for (auto& edge : edges) edge = {target[edge.from], target[edge.to]};
    cancel_opposite_edges(edges);
    split_at_junctions(mesh, tolerance, stop);
    return triangulate(std::move(mesh), tolerance).mesh;
  });
}

}  // namespace kerf::solid
