#include "solid/junctions.hpp"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <numeric>
#include <span>

#include "util/fail.hpp"

namespace kerf::solid {
namespace {

/// A split bends an edge, which may make new junctions and crossings.
constexpr int kMostRounds = 12;

struct Junction {
  std::uint64_t edge;
  std::uint32_t vertex;
  auto operator<=>(const Junction&) const = default;  // NOLINT(modernize-use-nullptr): clang-tidy 14 misreads it.
};

struct EdgeCrossing {
  std::array<std::uint64_t, 2> edges;
  glm::dvec3 position;
};

struct Findings {
  std::vector<Junction> junctions;
  std::vector<EdgeCrossing> crossings;
};

class JunctionSearch {
 public:
  JunctionSearch(const std::vector<glm::dvec3>& vertices, double tolerance)
      : vertices_(vertices), tolerance_(tolerance) {}

  Findings found;

  void run(const Polygon& polygon) {
    u_ = (polygon.axis + 1) % 3;
    v_ = (polygon.axis + 2) % 3;
    segments_.clear();
    for (const auto& edge : polygon.edges) {
      const auto from = project(edge.from);
      const auto to = project(edge.to);
      segments_.push_back({glm::min(from, to) - tolerance_, glm::max(from, to) + tolerance_, edge});
    }
    const size_t junctions = found.junctions.size();
    const size_t crossings = found.crossings.size();
    search(segments_);
    // Edges that pass the same vertex will meet there.
    if (found.junctions.size() > junctions) found.crossings.resize(crossings);
  }

 private:
  struct Segment {
    glm::dvec2 low, high;
    Edge edge;
  };

  [[nodiscard]] glm::dvec2 project(std::uint32_t vertex) const {
    return {vertices_[vertex][u_], vertices_[vertex][v_]};
  }

  /// Tests the pairs whose boxes overlap, some more than once. Long segments go to both halves of a split.
  void search(std::span<Segment> segments) {
    constexpr size_t kFew = 24;
    if (segments.size() > kFew && split(segments)) return;
    for (auto a = segments.begin(); a != segments.end(); ++a) {
      for (auto b = a + 1; b != segments.end(); ++b) {
        if (a->low.x <= b->high.x && b->low.x <= a->high.x && a->low.y <= b->high.y && b->low.y <= a->high.y)
          test(a->edge, b->edge);
      }
    }
  }

  bool split(std::span<Segment> segments) {
    glm::dvec2 mean(0);
    for (const auto& segment : segments)
      mean += (segment.low + segment.high) / (2.0 * static_cast<double>(segments.size()));
    glm::dvec2 below(0);
    glm::dvec2 above(0);
    for (const auto& segment : segments) {
      below += glm::dvec2(glm::lessThan(segment.low, mean));
      above += glm::dvec2(glm::greaterThanEqual(segment.high, mean));
    }
    const auto pairs = below * below + above * above;
    const int axis = pairs.x < pairs.y ? 0 : 1;
    if (pairs[axis] >= std::pow(segments.size(), 2)) return false;
    const auto search_those = [&](const auto& are_in) {
      search({segments.begin(), std::partition(segments.begin(), segments.end(), are_in)});
    };
    search_those([&](const Segment& segment) { return segment.low[axis] < mean[axis]; });
    search_those([&](const Segment& segment) { return segment.high[axis] >= mean[axis]; });
    return true;
  }

  /// Each vertex starts some edge, so only the starts are tested.
  void test(const Edge& a, const Edge& b) {
    add_if_on(a, b.from);
    add_if_on(b, a.from);
    if (a.from == b.from || a.from == b.to || a.to == b.from || a.to == b.to) return;
    const auto height = [&](const Edge& edge, std::uint32_t vertex) {
      return perp_dot(project(edge.to) - project(edge.from), project(vertex) - project(edge.from));
    };
    const double from = height(b, a.from);
    const double to = height(b, a.to);
    if (from * to < 0 && height(a, b.from) * height(a, b.to) < 0) {
      const auto& start = vertices_[a.from];
      found.crossings.push_back(
          {{a.undirected(), b.undirected()}, start + (vertices_[a.to] - start) * (from / (from - to))});
    }
  }

  void add_if_on(const Edge& edge, std::uint32_t vertex) {
    if (vertex == edge.from || vertex == edge.to) return;
    const auto along = vertices_[edge.to] - vertices_[edge.from];
    const auto offset = vertices_[vertex] - vertices_[edge.from];
    const double square = glm::dot(along, along);
    const auto aside = glm::cross(along, offset);
    // Within the ball on the edge, all its pieces are shorter than it. So a tiny triangle cannot be split forever.
    if (glm::dot(offset, offset - along) < 0 && glm::dot(aside, aside) <= tolerance_ * tolerance_ * square)
      found.junctions.push_back({edge.undirected(), vertex});
  }

  const std::vector<glm::dvec3>& vertices_;
  double tolerance_;
  int u_ = 0, v_ = 0;
  std::vector<Segment> segments_;
};

/// Gives each crossing a vertex. The result is sorted.
std::vector<Junction> make_junctions(Findings& found, std::vector<glm::dvec3>& vertices, double tolerance) {
  auto& [junctions, crossings] = found;
  std::ranges::sort(crossings, {}, [](const EdgeCrossing& each) {
    return std::tie(each.edges, each.position.x, each.position.y, each.position.z);
  });
  std::vector<std::uint32_t> members;
  for (const auto& crossing : crossings) {
    members.push_back(vertices.size());
    vertices.push_back(crossing.position);
  }
  std::vector<std::uint32_t> target(members.empty() ? 0 : vertices.size());
  weld_vertices(vertices, members, tolerance, target);
  for (size_t i = 0; i < crossings.size(); ++i) {
    for (const auto edge : crossings[i].edges) junctions.push_back({edge, target[members[i]]});
  }
  std::ranges::sort(junctions);
  junctions.erase(std::unique(junctions.begin(), junctions.end()), junctions.end());
  for (auto first = junctions.begin(), last = first; first != junctions.end(); first = last) {
    last = std::find_if(first, junctions.end(), [&](const Junction& each) { return each.edge != first->edge; });
    const auto along = vertices[first->edge & 0xFFFFFFFF] - vertices[first->edge >> 32];
    std::ranges::stable_sort(first, last, {},
                             [&](const Junction& each) { return glm::dot(vertices[each.vertex], along); });
  }
  return std::move(junctions);
}

/// Returns whether any edge is split. `is_split` marks the lesser vertex of each that may be.
bool split_edges(Polygon& polygon, const std::vector<Junction>& junctions, const std::vector<bool>& is_split) {
  auto& edges = polygon.edges;
  const size_t count = edges.size();
  for (size_t i = 0; i < count; ++i) {
    const auto [from, to, jump] = edges[i];
    if (!is_split[std::min(from, to)]) continue;
    auto start = std::min(from, to);
    const auto directed = [&, ascends = from < to, kept = jump](std::uint32_t end) {
      return ascends ? Edge{start, end, kept} : Edge{end, start, kept};
    };
    const auto edge = edges[i].undirected();
    for (auto junction = std::ranges::lower_bound(junctions, edge, {}, &Junction::edge);
         junction != junctions.end() && junction->edge == edge; ++junction) {
      edges.push_back(directed(junction->vertex));
      start = junction->vertex;
    }
    edges[i] = directed(std::max(from, to));
  }
  if (edges.size() == count) return false;
  cancel_opposite_edges(edges);
  return true;
}

}  // namespace

void split_at_junctions(PolygonMesh& mesh, double tolerance, const std::stop_token& stop) {
  std::vector<std::uint8_t> has_changed(mesh.polygons.size(), 1);
  for (int round = 0; round < kMostRounds; ++round) {
    throw_if_stopped(stop);
    tbb::enumerable_thread_specific<JunctionSearch> searches(JunctionSearch(mesh.vertices, tolerance));
    tbb::parallel_for(tbb::blocked_range<size_t>(0, mesh.polygons.size(), 64), [&](const auto& range) {
      auto& search = searches.local();
      for (size_t i = range.begin(); i < range.end(); ++i) {
        if (has_changed[i] != 0) search.run(mesh.polygons[i]);
      }
    });
    Findings all;
    for (const auto& search : searches) {
      std::ranges::copy(search.found.junctions, std::back_inserter(all.junctions));
      std::ranges::copy(search.found.crossings, std::back_inserter(all.crossings));
    }
    const auto junctions = make_junctions(all, mesh.vertices, tolerance);
    if (junctions.empty()) return;
    std::vector<bool> is_split(mesh.vertices.size());
    for (const auto& junction : junctions) is_split[junction.edge >> 32] = true;
    tbb::parallel_for(size_t{0}, mesh.polygons.size(),
                      [&](size_t i) { has_changed[i] = split_edges(mesh.polygons[i], junctions, is_split) ? 1 : 0; });
  }
}

}  // namespace kerf::solid
