#include "modeling/ear_clipping.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <span>

#include "util/fail.hpp"

namespace kerf::modeling {
namespace {

using Ear = std::array<glm::dvec2, 3>;

constexpr double kDelaunayTie = 1e-9;

glm::dvec3 area_normal(const Points& corners) {
  glm::dvec3 normal(0);
  for (size_t i = 2; i < corners.size(); ++i)
    normal += glm::cross(corners[i - 1] - corners[0], corners[i] - corners[0]);
  return normal;
}

/// The face as seen along the axis that is nearest to its normal, so that it runs counter-clockwise.
Outline projected_face(const Points& corners) {
  const auto normal = area_normal(corners);
  const int axis = Bounds::centered(glm::abs(normal)).longest_axis();
  Outline outline;
  for (const auto& corner : corners) {
    const glm::dvec2 point(corner[(axis + 1) % 3], normal[axis] < 0 ? -corner[(axis + 2) % 3] : corner[(axis + 2) % 3]);
    outline.push_back(std::isfinite(point.x + point.y) ? point : glm::dvec2(0));
  }
  return outline;
}

/// A k-d tree of the corners that can lie within an ear: those that are not convex.
class ReflexCorners {
 public:
  struct Entry {
    glm::dvec2 point;
    std::uint32_t corner;
    glm::dvec2 low, high;  ///< Of the subtree whose median this is.
  };

  explicit ReflexCorners(std::vector<Entry> entries) : entries_(std::move(entries)) { build(entries_); }

  /// Whether one that `counts` is in the triangle or on its edge, and is not at a corner of it.
  bool any_within(const Ear& ear, const auto& counts) const { return any_within(entries_, ear, counts); }

 private:
  static void build(std::span<Entry> range) {
    if (range.empty()) return;
    auto low = range[0].point;
    auto high = low;
    for (const auto& entry : range) {
      low = glm::min(low, entry.point);
      high = glm::max(high, entry.point);
    }
    const int axis = high.x - low.x > high.y - low.y ? 0 : 1;
    const size_t middle = range.size() / 2;
    std::nth_element(range.data(), &range[middle], range.data() + range.size(),
                     [&](const Entry& a, const Entry& b) { return a.point[axis] < b.point[axis]; });
    range[middle].low = low;
    range[middle].high = high;
    build(range.first(middle));
    build(range.subspan(middle + 1));
  }

  static bool touches(const Ear& ear, const glm::dvec2& low, const glm::dvec2& high) {
    const auto& [a, b, c] = ear;
    const auto reaches_inside = [&](const glm::dvec2& from, const glm::dvec2& to) {
      const glm::dvec2 leftmost(to.y > from.y ? low.x : high.x, to.x > from.x ? high.y : low.y);
      return perp_dot(to - from, leftmost - from) >= 0;
    };
    return glm::all(glm::lessThanEqual(low, glm::max(glm::max(a, b), c))) &&
           glm::all(glm::greaterThanEqual(high, glm::min(glm::min(a, b), c))) && reaches_inside(a, b) &&
           reaches_inside(b, c) && reaches_inside(c, a);
  }

  static bool any_within(std::span<const Entry> range, const Ear& ear, const auto& counts) {
    if (range.empty()) return false;
    const size_t middle = range.size() / 2;
    const auto& [point, corner, low, high] = range[middle];
    if (!touches(ear, low, high)) return false;
    return (counts(corner) && std::ranges::count(ear, point) == 0 && touches(ear, point, point)) ||
           any_within(range.first(middle), ear, counts) || any_within(range.subspan(middle + 1), ear, counts);
  }

  std::vector<Entry> entries_;
};

/// Ear clipping. Only the two neighbors of a clipped ear can become ears, so only they are tested again.
class EarClipper {
 public:
  explicit EarClipper(const Outline& outline) : outline_(outline) {
    const auto count = static_cast<std::uint32_t>(outline_.size());
    for (std::uint32_t i = 0; i < count; ++i) links_.push_back({(i + count - 1) % count, (i + 1) % count});
  }

  /// `first` is the first corner to be tried.
  std::vector<std::array<std::uint32_t, 3>> clip(std::uint32_t first, const std::stop_token& stop) {
    std::vector<ReflexCorners::Entry> entries;
    for (std::uint32_t i = 0; i < outline_.size(); ++i) {
      if (!is_convex(i)) entries.push_back({outline_[i], i});
      enqueue((first + i) % outline_.size());
    }
    const ReflexCorners reflex(std::move(entries));
    std::vector<std::array<std::uint32_t, 3>> triangles;
    for (std::uint32_t remaining = first; triangles.size() + 2 < outline_.size();) {
      throw_if_stopped(stop);
      // A face that has no ear is degenerate. Any cut then keeps the mesh closed.
      const auto tip = next_ear(reflex).value_or(remaining);
      auto& link = links_[tip];
      triangles.push_back({link.previous, tip, link.next});
      link.is_clipped = true;
      links_[link.previous].next = remaining = link.next;
      links_[link.next].previous = link.previous;
      enqueue(link.previous);
      enqueue(link.next);
    }
    return triangles;
  }

 private:
  struct Link {
    std::uint32_t previous, next;
    std::uint32_t times_queued = 0;
    bool is_clipped = false;
  };

  [[nodiscard]] Ear ear_at(std::uint32_t tip) const {
    return {outline_[links_[tip].previous], outline_[tip], outline_[links_[tip].next]};
  }

  [[nodiscard]] bool is_convex(std::uint32_t tip) const {
    const auto [a, b, c] = ear_at(tip);
    return perp_dot(b - a, c - a) > 0;
  }

  void enqueue(std::uint32_t corner) {
    queue_.push_back(corner);
    ++links_[corner].times_queued;
  }

  /// A corner waits for its last turn in the queue, which avoids fans of slivers.
  std::optional<std::uint32_t> next_ear(const ReflexCorners& reflex) {
    const auto is_left = [&](std::uint32_t corner) { return !links_[corner].is_clipped; };
    while (!queue_.empty()) {
      const auto tip = queue_.front();
      queue_.pop_front();
      if (--links_[tip].times_queued > 0 || !is_left(tip)) continue;
      const auto ear = ear_at(tip);
      const bool is_repeat = ear[0] == ear[1] || ear[1] == ear[2] || ear[0] == ear[2];
      if (is_repeat || (is_convex(tip) && !reflex.any_within(ear, is_left))) return tip;
    }
    return std::nullopt;
  }

  const Outline& outline_;
  std::vector<Link> links_;
  std::deque<std::uint32_t> queue_;
};

/// Positive if the angles at `a` and `b`, on the two sides of the diagonal between `from` and `to`, sum to more than
/// half a turn. The other diagonal is then Delaunay's.
template <class Point>
double delaunay_excess(const Point& from, const Point& to, const Point& a, const Point& b) {
  const auto cosine_at = [&](const Point& tip) {
    return glm::dot(glm::normalize(from - tip), glm::normalize(to - tip));
  };
  return -cosine_at(a) - cosine_at(b);
}

/// The corner to clip first. If the projection leaves the choice open, as on a grid of heights, space decides.
std::uint32_t best_tip_of_four(const Points& corners, const Outline& projected) {
  const auto excess = [](const auto& p) { return delaunay_excess(p[0], p[2], p[1], p[3]); };
  return (std::abs(excess(projected)) > kDelaunayTie ? excess(projected) : excess(corners)) <= 0 ? 1 : 2;
}

bool is_bent(const Points& corners) {
  constexpr double kRounding = 1e-5;
  const auto normal = glm::normalize(area_normal(corners));
  const double slack = kRounding * glm::length(bounds_of(corners).size());
  return std::ranges::any_of(
      corners, [&](const auto& corner) { return std::abs(glm::dot(corner - corners[0], normal)) > slack; });
}

/// Lawson's (1977) flips, to the constrained Delaunay triangulation. Their number is capped, as it can be quadratic.
void flip_to_delaunay(const Outline& outline, std::vector<std::array<std::uint32_t, 3>>& triangles) {
  constexpr size_t kFlipsPerCorner = 64;
  using Edge = std::pair<std::uint32_t, std::uint32_t>;
  std::map<Edge, std::uint32_t> tips;  // Of the triangle on the left of each edge.
  std::vector<Edge> suspects;
  const auto add = [&](std::uint32_t a, std::uint32_t b, std::uint32_t c) {
    for (const auto& [from, to, tip] : {std::array{a, b, c}, {b, c, a}, {c, a, b}})
      tips[suspects.emplace_back(from, to)] = tip;
  };
  const auto turns_left = [&](size_t a, size_t b, size_t c) {
    return perp_dot(outline[b] - outline[a], outline[c] - outline[a]) > 0;
  };
  for (const auto& [a, b, c] : triangles) add(a, b, c);
  for (size_t flips = 0; !suspects.empty() && flips < kFlipsPerCorner * outline.size();) {
    const auto [from, to] = suspects.back();
    suspects.pop_back();
    if (!tips.contains({from, to}) || !tips.contains({to, from})) continue;
    const auto left = tips.at({from, to});
    const auto right = tips.at({to, from});
    if (!(delaunay_excess(outline[from], outline[to], outline[left], outline[right]) > kDelaunayTie) ||
        !turns_left(left, from, right) || !turns_left(right, to, left))
      continue;
    tips.erase({from, to});
    tips.erase({to, from});
    add(left, from, right);
    add(right, to, left);
    ++flips;
  }
  triangles.clear();
  for (const auto& [edge, tip] : tips) {
    if (edge.first < std::min(edge.second, tip)) triangles.push_back({edge.first, edge.second, tip});
  }
}

}  // namespace

/// The diagonals matter if the face is bent. Like OpenSCAD, this takes Delaunay's, in the projection.
std::vector<std::array<std::uint32_t, 3>> triangulate_face(const Points& corners, const std::stop_token& stop) {
  if (corners.size() < 3) return {};
  if (corners.size() == 3) return {{0, 1, 2}};
  const auto outline = projected_face(corners);
  auto triangles = EarClipper(outline).clip(corners.size() == 4 ? best_tip_of_four(corners, outline) : 1, stop);
  if (corners.size() > 4 && is_bent(corners)) flip_to_delaunay(outline, triangles);
  return triangles;
}

void add_face(Points corners, Triangles& triangles, const std::stop_token& stop) {
  std::ranges::reverse(corners);
  for (const auto& triangle : triangulate_face(corners, stop)) {
    for (const auto corner : triangle) triangles.push_back(corners[corner]);
  }
}

}  // namespace kerf::modeling
