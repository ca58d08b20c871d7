#include "solid/polygons.hpp"

#include <tbb/parallel_for_each.h>
#include <tbb/parallel_invoke.h>
#include <tbb/parallel_sort.h>

#include <algorithm>
#include <utility>

namespace kerf::solid {
namespace {

constexpr auto kNone = ~std::uint32_t{0};

/// Finds the triangles that share a plane. Those have nearly the same key, so they are neighbors in its order.
class PlaneClusters {
 public:
  PlaneClusters(const IndexedMesh& operands, const Bounds& bounds, double tolerance)
      : operands_(operands),
        center_(bounds.center()),
        size_(max_component(bounds.size())),
        tolerance_(tolerance),
        angle_(std::min(100 * tolerance / size_, 1e-3)) {}

  /// Adds a polygon for each plane, and sets `polygon_of` for each of the triangles.
  void assign(const std::vector<std::uint32_t>& triangles, std::vector<std::uint32_t>& polygon_of,
              std::vector<Polygon>& polygons) const {
    std::vector<std::pair<double, std::uint32_t>> keys;
    keys.reserve(triangles.size());
    for (const auto triangle : triangles) keys.emplace_back(key_of(face_of(triangle)), triangle);
    tbb::parallel_sort(keys);
    std::vector<Face> largest;
    std::vector<double> first_keys;
    size_t oldest = 0;
    for (const auto& [key, triangle] : keys) {
      while (oldest < first_keys.size() && first_keys[oldest] < key - angle_) ++oldest;
      const auto face = face_of(triangle);
      size_t match = largest.size();
      for (size_t i = largest.size(); i-- > oldest && match == largest.size();) {
        if (are_flush(largest[i], face)) match = i;
      }
      if (match == largest.size()) {
        largest.push_back(face);
        first_keys.push_back(key);
      } else if (face.area > largest[match].area) {
        largest[match] = face;
      }
      polygon_of[triangle] = match;
    }
    polygons.reserve(largest.size());
    for (const auto& face : largest) polygons.push_back({Bounds{glm::dvec3(0), glm::abs(face.normal)}.longest_axis()});
  }

 private:
  struct Face {
    glm::dvec3 normal;
    double area;
    glm::uvec3 corners;
  };

  [[nodiscard]] Face face_of(std::uint32_t triangle) const {
    const auto& corners = operands_.triangles[triangle];
    const auto area = area_vector(operands_.vertices, corners);
    const double length = glm::length(area);
    return {length > 0 ? area / length : kOblique, length, corners};
  }

  /// The same for both sides of a plane.
  [[nodiscard]] double key_of(const Face& face) const {
    return std::abs(glm::dot(face.normal, kOblique + (operands_.vertices[face.corners.x] - center_) / size_));
  }

  [[nodiscard]] bool are_flush(const Face& a, const Face& b) const {
    if (1 - std::abs(glm::dot(a.normal, b.normal)) > angle_ * angle_) return false;
    const auto& [small, large] = a.area < b.area ? std::tie(a, b) : std::tie(b, a);
    for (int i = 0; i < 3; ++i) {
      const auto offset = operands_.vertices[small.corners[i]] - operands_.vertices[large.corners.x];
      if (std::abs(glm::dot(offset, large.normal)) > tolerance_) return false;
    }
    return true;
  }

  const IndexedMesh& operands_;
  glm::dvec3 center_;
  double size_, tolerance_;
  double angle_;  ///< The largest between flush faces, in radians.
};

std::vector<std::uint32_t> indices_in_use(const std::vector<std::uint32_t>& uses) {
  std::vector<std::uint32_t> indices;
  for (std::uint32_t i = 0; i < uses.size(); ++i) {
    if (uses[i] != 0) indices.push_back(i);
  }
  return indices;
}

/// Writes the edges that stand for `count` times this one. Together they have its jump.
template <class Output>
Output write_edges(Edge edge, int count, Output out) {
  if (count == 0 && edge.jump != Paint(0)) {
    *out++ = {edge.from, edge.to, edge.jump / 2};
    *out++ = {edge.to, edge.from, -edge.jump / 2};
  }
  if (count < 0) edge = {edge.to, edge.from, -edge.jump};
  for (int i = std::abs(count); i > 0; --i, edge.jump = Paint(0)) *out++ = edge;
  return out;
}

/// It lies between two labels within the solid. Its opposite edges are neighbors.
bool has_only_borders(const std::vector<Edge>& edges) {
  for (size_t i = 0; i < edges.size(); i += 2) {
    if (i + 1 == edges.size() || edges[i].from != edges[i + 1].to || edges[i].to != edges[i + 1].from) return false;
  }
  return true;
}

}  // namespace

void weld_vertices(const std::vector<glm::dvec3>& vertices, const std::vector<std::uint32_t>& members, double tolerance,
                   std::vector<std::uint32_t>& target) {
  std::vector<std::pair<double, std::uint32_t>> keys;
  keys.reserve(members.size());
  for (const auto vertex : members) keys.emplace_back(glm::dot(vertices[vertex], kOblique), vertex);
  tbb::parallel_sort(keys);
  struct Group {
    double key;
    std::uint32_t least;  ///< An operand's own vertex comes before any crossing, and has no jitter left in it.
  };
  std::vector<Group> groups;
  for (const auto& [key, vertex] : keys) {
    size_t match = groups.size();
    double nearest = tolerance * tolerance;
    for (size_t i = groups.size(); i-- > 0 && groups[i].key >= key - tolerance;) {
      const auto offset = vertices[groups[i].least] - vertices[vertex];
      if (glm::dot(offset, offset) > nearest) continue;
      nearest = glm::dot(offset, offset);
      match = i;
    }
    if (match == groups.size()) groups.push_back({key, vertex});
    groups[match].least = std::min(groups[match].least, vertex);
    target[vertex] = match;
  }
  for (const auto vertex : members) target[vertex] = groups[target[vertex]].least;
}

void cancel_opposite_edges(std::vector<Edge>& edges) {
  std::ranges::sort(edges, {}, [](const Edge& edge) { return edge.undirected(); });
  auto kept = edges.begin();
  for (auto edge = edges.begin(); edge != edges.end();) {
    Edge sum{edge->from, edge->to};
    int count = 0;
    for (; edge != edges.end() && edge->undirected() == sum.undirected(); ++edge) {
      const int direction = edge->from == sum.from ? 1 : -1;
      count += direction;
      sum.jump += direction * edge->jump;
    }
    if (sum.from != sum.to) kept = write_edges(sum, count, kept);
  }
  edges.erase(kept, edges.end());
}

PolygonMesh merge_flush_faces(const BooleanTree& tree, Arrangement arrangement, double tolerance) {
  const auto& operands = tree.operands;
  PolygonMesh mesh{std::move(arrangement.vertices)};
  if (arrangement.edges.empty()) return mesh;
  std::vector<std::uint32_t> target(mesh.vertices.size());
  std::vector<std::uint32_t> polygon_of(operands.triangles.size());
  for (const auto& edge : arrangement.edges) target[edge.from] = target[edge.to] = polygon_of[edge.triangle] = 1;
  const auto used = indices_in_use(target);
  Bounds bounds;
  for (const auto vertex : used) bounds.add(mesh.vertices[vertex]);
  tbb::parallel_invoke([&] { weld_vertices(mesh.vertices, used, tolerance, target); },
                       [&] {
                         PlaneClusters(operands, bounds.grown(glm::dvec3(tolerance)), tolerance)
                             .assign(indices_in_use(polygon_of), polygon_of, mesh.polygons);
                       });

  std::vector<std::uint32_t> counts(mesh.polygons.size());
  for (const auto& edge : arrangement.edges) ++counts[polygon_of[edge.triangle]];
  for (size_t i = 0; i < counts.size(); ++i) mesh.polygons[i].edges.reserve(counts[i]);
  for (const auto& [triangle, from, to, multiplicity] : arrangement.edges) {
    auto& polygon = mesh.polygons[polygon_of[triangle]];
    const Label label = tree.face_labels[triangle];
    write_edges({target[from], target[to], 2 * Paint(multiplicity.y, multiplicity.x * label)}, multiplicity.x,
                std::back_inserter(polygon.edges));
  }
  tbb::parallel_for_each(mesh.polygons, [](Polygon& polygon) {
    cancel_opposite_edges(polygon.edges);
    if (has_only_borders(polygon.edges)) polygon.edges = {};
  });
  return mesh;
}

bool has_closed_loops(const PolygonMesh& mesh) {
  return std::ranges::all_of(mesh.polygons, [](const Polygon& polygon) {
    std::uint64_t sum = 0;
    for (const auto& [from, to, jump] : polygon.edges)
      sum += (scramble(to) - scramble(from)) * (1 + (std::uint64_t{1} << 20) * jump.x);
    return sum == 0;
  });
}

void dissolve_straight_vertices(PolygonMesh& mesh, double tolerance) {
  struct Neighbors {
    std::array<std::uint32_t, 2> two{kNone, kNone};
    std::uint32_t count = 0;
  };
  std::vector<Neighbors> neighbors(mesh.vertices.size());
  for (const auto& polygon : mesh.polygons) {
    for (const auto& [from, to, jump] : polygon.edges) neighbors[from].two[neighbors[from].count++ % 2] = to;
  }
  std::vector<bool> is_straight(neighbors.size());
  for (size_t vertex = 0; vertex < neighbors.size(); ++vertex) {
    const auto& [two, count] = neighbors[vertex];
    if (count != 2) continue;
    const auto back = mesh.vertices[two[0]] - mesh.vertices[vertex];
    const auto ahead = mesh.vertices[two[1]] - mesh.vertices[vertex];
    is_straight[vertex] =
        glm::dot(back, ahead) < 0 && glm::length(glm::cross(back, ahead)) <= tolerance * glm::length(ahead - back);
  }
  tbb::parallel_for_each(mesh.polygons, [&](Polygon& polygon) {
    if (std::erase_if(polygon.edges, [&](const Edge& edge) { return is_straight[edge.from]; }) == 0) return;
    for (auto& edge : polygon.edges) {
      for (auto before = edge.from; is_straight[edge.to];) {
        const auto& two = neighbors[edge.to].two;
        before = std::exchange(edge.to, two[0] == before ? two[1] : two[0]);
      }
    }
    cancel_opposite_edges(polygon.edges);
  });
}

}  // namespace kerf::solid
