#include "solid/printable.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>
#include <span>

#include "solid/boolean.hpp"
#include "solid/disjoint_sets.hpp"
#include "solid/polygons.hpp"
#include "util/fail.hpp"

namespace kerf::solid {
namespace {

constexpr int kMostRepairs = 24;
constexpr double kLargestVolumeError = 1e-3;

struct HalfEdge {
  std::uint32_t high;   ///< The greater of its two vertices.
  std::uint32_t index;  ///< Three times its triangle, plus the corner that it starts at.
};

std::uint32_t corner_at(const IndexedMesh& mesh, std::uint32_t half_edge, std::uint32_t steps = 0) {
  return mesh.triangles[half_edge / 3][static_cast<int>((half_edge + steps) % 3)];
}

/// Calls `visit` with the half-edges of each edge.
void for_each_edge(const IndexedMesh& mesh, const auto& visit) {
  const auto count = static_cast<std::uint32_t>(3 * mesh.triangles.size());
  // A counting sort, by the lesser vertex.
  std::vector<std::uint32_t> starts(mesh.vertices.size() + 1);
  for (std::uint32_t i = 0; i < count; ++i) ++starts[std::min(corner_at(mesh, i), corner_at(mesh, i, 1))];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<HalfEdge> all(count);
  for (std::uint32_t i = 0; i < count; ++i) {
    const auto [low, high] = std::minmax({corner_at(mesh, i), corner_at(mesh, i, 1)});
    all[--starts[low]] = {high, i};
  }
  for (size_t low = 0; low + 1 < starts.size(); ++low) {
    const auto end = all.begin() + starts[low + 1];
    std::ranges::sort(all.begin() + starts[low], end, {},
                      [](const HalfEdge& each) { return std::pair(each.high, each.index); });
    for (auto first = all.begin() + starts[low], last = first; first != end; first = last) {
      last = std::find_if(first, end, [&](const HalfEdge& each) { return each.high != first->high; });
      visit(std::span<const HalfEdge>(first, last));
    }
  }
}

/// `shells` are sets of triangles.
size_t count_bodies(const IndexedMesh& mesh, DisjointSets& shells) {
  std::vector<double> volumes(mesh.triangles.size());
  for (std::uint32_t i = 0; i < volumes.size(); ++i) {
    const auto root = shells.root_of(i);
    const auto& triangle = mesh.triangles[i];
    volumes[root] += glm::dot(mesh.vertices[triangle.x] - mesh.vertices[mesh.triangles[root].x],
                              area_vector(mesh.vertices, triangle));
  }
  return std::ranges::count_if(volumes, [](double volume) { return volume > 0; });
}

/// Gives all but one of the wedges of material around an edge a vertex of its own, in the middle of that edge and just
/// within the wedge.
class PinchSplitter {
 public:
  PinchSplitter(IndexedMesh& mesh, double step) : mesh_(mesh), step_(step), is_changed_(mesh.triangles.size()) {}

  /// The half-edges are of the mesh as it was. An edge of a triangle that has changed is left for the next round.
  void split(const std::vector<HalfEdge>& edge) {
    if (std::ranges::any_of(edge, [&](const HalfEdge& each) { return is_changed_[each.index / 3]; })) return;
    const auto [low, high] = std::minmax({corner_at(mesh_, edge[0].index), corner_at(mesh_, edge[0].index, 1)});
    const auto from = mesh_.vertices[low];
    const auto along = mesh_.vertices[high] - from;
    const auto u = glm::normalize(glm::cross(along, kOblique));
    const auto v = glm::normalize(glm::cross(along, u));
    // Counter-clockwise about the edge, a wedge starts at a face that runs against it.
    std::vector<Fin> fins;
    for (const auto& each : edge) {
      const auto outward = mesh_.vertices[corner_at(mesh_, each.index, 2)] - from;
      fins.push_back(
          {std::atan2(glm::dot(outward, v), glm::dot(outward, u)), corner_at(mesh_, each.index) == low, each.index});
    }
    std::ranges::sort(fins, {}, [](const Fin& fin) { return std::tuple(fin.angle, !fin.ends_wedge, fin.half_edge); });
    for (double wedges = static_cast<double>(fins.size()) / 2; fins.size() > 2;) {
      while (fins[0].ends_wedge || !fins[1].ends_wedge) std::rotate(fins.begin(), fins.begin() + 1, fins.end());
      const double middle =
          (fins[0].angle + fins[1].angle) / 2 + (fins[1].angle < fins[0].angle ? std::numbers::pi : 0);
      const auto vertex = static_cast<std::uint32_t>(mesh_.vertices.size());
      const double share = 0.3 + 0.2 * static_cast<double>(fins.size()) / (2 * wedges);
      mesh_.vertices.push_back(from + share * along + step_ * (std::cos(middle) * u + std::sin(middle) * v));
      for (const auto& fin : std::span(fins).first(2)) split_triangle(fin.half_edge, vertex);
      fins.erase(fins.begin(), fins.begin() + 2);
    }
  }

 private:
  struct Fin {
    double angle;
    bool ends_wedge;
    std::uint32_t half_edge;
  };

  void split_triangle(std::uint32_t half_edge, std::uint32_t vertex) {
    mesh_.triangles.emplace_back(vertex, corner_at(mesh_, half_edge, 1), corner_at(mesh_, half_edge, 2));
    mesh_.triangles[half_edge / 3][static_cast<int>((half_edge + 1) % 3)] = vertex;
    is_changed_[half_edge / 3] = true;
  }

  IndexedMesh& mesh_;
  double step_;
  std::vector<bool> is_changed_;
};

}  // namespace

PrintableMesh make_printable(const IndexedMesh& mesh, const glm::dvec3& origin, const std::stop_token& stop) {
  PrintableMesh result{origin, mesh};
  auto& surface = result.surface;
  for (auto& vertex : surface.vertices) vertex -= origin;
  const double volume = volume_of(surface);
  const double step = kFlushTolerance * max_component(bounds_of(surface).reach());
  for (int round = 0; round < kMostRepairs; ++round) {
    throw_if_stopped(stop);
    round_to_floats(surface);
    DisjointSets shells(surface.triangles.size());
    std::vector<std::vector<HalfEdge>> pinched;
    bool has_duplicates = false;
    for_each_edge(surface, [&](std::span<const HalfEdge> edge) {
      const auto descends = [&](const HalfEdge& each) { return corner_at(surface, each.index) == each.high; };
      if (2 * std::ranges::count_if(edge, descends) != std::ssize(edge)) fail("the mesh is not closed");
      if (edge.size() > 2) pinched.emplace_back(edge.begin(), edge.end());
      shells.join(edge[0].index / 3, edge[1].index / 3);
      for (size_t i = 1; i < edge.size(); ++i) {
        for (size_t k = 0; k < i; ++k)
          has_duplicates |= corner_at(surface, edge[i].index, 2) == corner_at(surface, edge[k].index, 2);
      }
    });
    if (has_duplicates) {
      remove_duplicate_triangles(surface);
    } else if (!pinched.empty()) {
      for (PinchSplitter splitter(surface, (1 + round / 4.0) * step); const auto& edge : pinched) splitter.split(edge);
    } else {
      drop_unused_vertices(surface);
      result.volume = volume_of(surface);
      result.bodies = count_bodies(surface, shells);
      if (std::abs(result.volume - volume) <= kLargestVolumeError * volume) return result;
      fail("as floats its volume would be {:.6g} and not {:.6g}: it is too thin for its distance from the origin",
           result.volume, volume);
    }
  }
  fail("its details are too small for the floats of a mesh file");
}

}  // namespace kerf::solid
