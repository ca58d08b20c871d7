#include "modeling/tessellation.hpp"

#include <GL/glu.h>

#include <algorithm>
#include <deque>
#include <numbers>

#include <map>
#include <utility>
#include "scene/limits.hpp"
#include "util/fail.hpp"

namespace kerf::modeling {
namespace {

/// The state of GLU's tessellator, and its callbacks.
struct Tessellator {
  const std::stop_token& stop;
  std::deque<glm::dvec3> points;
  bool is_on_boundary = false;
  std::vector<std::pair<glm::dvec2, bool>> corners;  ///< Each with whether the edge that leaves it is on the boundary.

  static void edge_flag(GLboolean flag, Tessellator* self) { self->is_on_boundary = flag != 0; }
  static void vertex(const glm::dvec3* point, Tessellator* self) {
    self->corners.emplace_back(*point, self->is_on_boundary);
  }
  static void combine(const GLdouble* point, void** /*neighbors*/, GLfloat* /*weights*/, void** added,
                      Tessellator* self) {
    // GLU has no other way to stop.
    throw_if_stopped(self->stop);
    *added = &self->points.emplace_back(point[0], point[1], 0);
  }
};

}  // namespace

/// GLU's time grows with the product of corners and crossings, so those are counted first, by sweep and prune.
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
  const std::unique_ptr<GLUtesselator, decltype(&gluDeleteTess)> glu(gluNewTess(), gluDeleteTess);
  const auto set_callback = [&](GLenum which, auto* callback) {
    gluTessCallback(glu.get(), which, reinterpret_cast<_GLUfuncptr>(callback));
  };
  set_callback(GLU_TESS_EDGE_FLAG_DATA, Tessellator::edge_flag);
  set_callback(GLU_TESS_VERTEX_DATA, Tessellator::vertex);
  set_callback(GLU_TESS_COMBINE_DATA, Tessellator::combine);
  gluTessNormal(glu.get(), 0, 0, 1);

  Tessellator state{stop};
  gluTessBeginPolygon(glu.get(), &state);
  for (const auto& outline : outlines) {
    gluTessBeginContour(glu.get());
    for (const auto& corner : outline) {
      auto& point = state.points.emplace_back(corner, 0);
      gluTessVertex(glu.get(), &point.x, &point);
    }
    gluTessEndContour(glu.get());
  }

  gluTessEndPolygon(glu.get());

  Tessellation result;
  const auto& corners = state.corners;
  for (size_t i = 0; i + 2 < corners.size(); i += 3) {
    result.triangles.push_back({corners[i].first, corners[i + 1].first, corners[i + 2].first});
    for (size_t k = 0; k < 3; ++k) {
      if (corners[i + k].second) result.boundary.push_back({corners[i + k].first, corners[i + (k + 1) % 3].first});
    }
  }
  return result;
}

/// Hertel and Mehlhorn (1983): a diagonal of the triangulation is removed if both its ends stay convex.
std::vector<Outline> convex_parts(const Region& region, const std::stop_token& stop) {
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
