#include "solid/printable.hpp"

#include <algorithm>
#include <span>

#include "solid/boolean.hpp"
#include "solid/disjoint_sets.hpp"
#include "solid/half_edges.hpp"
#include "util/fail.hpp"

namespace kerf::solid {
namespace {

constexpr int kMostRepairs = 24;
constexpr double kLargestVolumeError = 1e-3;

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
  void split(const std::vector<std::uint32_t>& edge) {
    if (std::ranges::any_of(edge, [&](std::uint32_t each) { return is_changed_[each / 3]; })) return;
    const auto [low, high] = std::minmax({corner_at(mesh_, edge[0]), corner_at(mesh_, edge[0], 1)});
    const auto wedges = wedges_around(mesh_, edge);
    for (size_t i = 0; i + 1 < wedges.size(); ++i) {
      const auto vertex = static_cast<std::uint32_t>(mesh_.vertices.size());
      const double share = 0.5 - 0.2 * static_cast<double>(i) / static_cast<double>(wedges.size());
      const auto along = mesh_.vertices[high] - mesh_.vertices[low];
      mesh_.vertices.push_back(mesh_.vertices[low] + share * along + step_ * wedges[i].inward);
      for (const auto half_edge : wedges[i].half_edges) split_triangle(half_edge, vertex);
    }
  }

 private:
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
    std::vector<std::vector<std::uint32_t>> pinched;
    bool has_duplicates = false;
    for_each_edge(surface, [&](std::span<const std::uint32_t> edge) {
      if (edge.size() > 2) pinched.emplace_back(edge.begin(), edge.end());
      shells.join(edge[0] / 3, edge[1] / 3);
      for (size_t i = 1; i < edge.size(); ++i) {
        for (size_t k = 0; k < i; ++k)
          has_duplicates |= corner_at(surface, edge[i], 2) == corner_at(surface, edge[k], 2);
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
