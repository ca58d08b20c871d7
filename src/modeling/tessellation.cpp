#include "modeling/tessellation.hpp"

#include <algorithm>
#include <map>
#include <numbers>
#include <utility>

#include "scene/limits.hpp"
#include "solid/triangulation.hpp"
#include "util/fail.hpp"

namespace kerf::modeling {
namespace {

/// Of an outline that does not cross itself.
bool is_convex(const Outline& outline) {
  for (size_t i = 0; i < outline.size(); ++i) {
    const auto& corner = outline[(i + 1) % outline.size()];
    if (perp_dot(corner - outline[i], outline[(i + 2) % outline.size()] - corner) < 0) return false;
  }
  return true;
}

}  // namespace

/// By sweep and prune.
void require_few_crossings(const std::vector<Outline>& outlines, const std::stop_token& stop) {
  struct Edge {
    glm::dvec2 first, last;
    [[nodiscard]] double side_of(const glm::dvec2& p) const { return perp_dot(last - first, p - first); }
    [[nodiscard]] bool separates(const Edge& other) const { return side_of(other.first) * side_of(other.last) < 0; }
  };
  // The sweep is oblique, since many corners share an x or a y.
  const auto position = [](const glm::dvec2& point) { return point.x + std::numbers::inv_pi * point.y; };
  std::vector<Edge> edges;
  for (const auto& outline : outlines) {
    for (size_t i = 0; i < outline.size(); ++i) {
      const auto [first, last] = std::ranges::minmax(outline[i], outline[(i + 1) % outline.size()], {}, position);
      edges.push_back({first, last});
    }
  }
  std::ranges::sort(edges, {}, [&](const Edge& edge) { return position(edge.first); });
  size_t crossings = 0;
  for (auto edge = edges.begin(); edge != edges.end(); ++edge) {
    throw_if_stopped(stop);
    for (auto other = edge + 1; other != edges.end() && position(other->first) < position(edge->last); ++other)
      crossings += edge->separates(*other) && other->separates(*edge) ? 1 : 0;
    if (crossings > limits::kCrossings) fail("the outline crosses itself more than {} times", limits::kCrossings);
  }
}

Tessellation tessellate(const std::vector<Outline>& outlines, const std::stop_token& stop) {
  const auto [vertices, triangles] = solid::triangulate_outlines(outlines, stop);
  Tessellation result;
  std::vector<solid::Edge> edges;
  for (const auto& corners : triangles) {
    result.triangles.push_back({vertices[corners.x], vertices[corners.y], vertices[corners.z]});
    for (int i = 0; i < 3; ++i) edges.push_back({corners[i], corners[(i + 1) % 3]});
  }
  solid::cancel_opposite_edges(edges);
  for (const auto& edge : edges) result.boundary.push_back({vertices[edge.from], vertices[edge.to]});
  return result;
}

/// Hertel and Mehlhorn (1983): a diagonal of the triangulation is removed if both its ends stay convex.
std::vector<Outline> convex_parts(const Region& region, const std::stop_token& stop) {
  // It may be too thin to be triangulated.
  if (region.size() == 1 && is_convex(region[0])) return region;
  struct HalfEdge {
    glm::dvec2 from;
    size_t next, previous;
    bool is_gone = false;
  };
  std::vector<HalfEdge> edges;
  for (const auto& corners : tessellate(region, stop).triangles) {
    for (size_t k = 0, first = edges.size(); k < 3; ++k)
      edges.push_back({corners.at(k), first + (k + 1) % 3, first + (k + 2) % 3});
  }
  const auto end_of = [&](size_t edge) { return edges[edges[edge].next].from; };
  const auto stays_convex = [&](size_t edge, size_t twin) {
    const auto in = edges[edge].from - edges[edges[edge].previous].from;
    const auto out = end_of(edges[twin].next) - edges[edge].from;
    return perp_dot(in, out) > 0 || (perp_dot(in, out) == 0 && glm::dot(in, out) > 0);
  };
  std::map<std::array<double, 4>, size_t> by_ends;
  for (size_t i = 0; i < edges.size(); ++i) {
    const auto from = edges[i].from;
    const auto to = end_of(i);
    const auto twin = by_ends.extract({to.x, to.y, from.x, from.y});
    if (twin.empty()) by_ends[{from.x, from.y, to.x, to.y}] = i;
    if (twin.empty() || !stays_convex(i, twin.mapped()) || !stays_convex(twin.mapped(), i)) continue;
    for (const auto& [edge, other] : {std::pair(i, twin.mapped()), {twin.mapped(), i}}) {
      edges[edges[edge].previous].next = edges[other].next;
      edges[edges[other].next].previous = edges[edge].previous;
      edges[edge].is_gone = true;
    }
  }
  std::vector<Outline> parts;
  for (size_t first = 0; first < edges.size(); ++first) {
    if (!edges[first].is_gone) parts.emplace_back();
    for (size_t i = first; !std::exchange(edges[i].is_gone, true); i = edges[i].next)
      parts.back().push_back(edges[i].from);
  }
  return parts;
}

}  // namespace kerf::modeling
