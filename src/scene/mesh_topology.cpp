#include "scene/mesh_topology.hpp"

#include <tbb/parallel_sort.h>

#include <algorithm>
#include <numeric>
#include <tuple>

namespace kerf {
namespace {

std::vector<std::uint32_t> shared_vertices(const std::vector<glm::vec3>& corners) {
  std::vector<std::tuple<float, float, float, std::uint32_t>> sorted(corners.size());
  for (std::uint32_t i = 0; i < corners.size(); ++i) sorted[i] = {corners[i].x, corners[i].y, corners[i].z, i};
  tbb::parallel_sort(sorted);
  std::vector<std::uint32_t> vertex_of(corners.size());
  std::uint32_t vertex = MeshTopology::kNone;
  for (const auto& [x, y, z, corner] : sorted) {
    if (vertex == MeshTopology::kNone || corners[vertex] != corners[corner]) vertex = corner;
    vertex_of[corner] = vertex;
  }
  return vertex_of;
}

/// Union-find, with path halving.
std::uint32_t find_root(std::vector<std::uint32_t>& parents, std::uint32_t item) {
  while (parents[item] != item) item = parents[item] = parents[parents[item]];
  return item;
}

}  // namespace

MeshTopology::MeshTopology(const Mesh& mesh)
    : vertex_of(shared_vertices(mesh.corners)), twin(mesh.corners.size(), kNone), shell_of(mesh.triangle_count()) {
  // An edge's two vertices, whether the half-edge runs from the higher one, and its corner.
  std::vector<std::tuple<std::uint64_t, bool, std::uint32_t>> edges;
  for (std::uint32_t corner = 0; corner < vertex_of.size(); ++corner) {
    const auto [low, high] = std::minmax(vertex_of[corner], vertex_of[next(corner)]);
    const auto third = vertex_of[next(next(corner))];
    if (low != high && third != low && third != high)
      edges.emplace_back(std::uint64_t{low} << 32 | high, vertex_of[corner] == high, corner);
  }
  tbb::parallel_sort(edges);

  std::iota(shell_of.begin(), shell_of.end(), 0);
  const auto corner_at = [&](size_t i) { return std::get<2>(edges[i]); };
  for (size_t first = 0, end = 0; first < edges.size(); first = end) {
    size_t backward = 0;
    for (; end < edges.size() && std::get<0>(edges[end]) == std::get<0>(edges[first]); ++end) {
      backward += std::get<1>(edges[end]) ? 1 : 0;
      const auto one = find_root(shell_of, corner_at(first) / 3);
      const auto other = find_root(shell_of, corner_at(end) / 3);
      shell_of[std::max(one, other)] = std::min(one, other);
    }
    if (end == first + 2) twin[twin[corner_at(first)] = corner_at(first + 1)] = corner_at(first);
    const size_t pairs = std::min(backward, end - first - backward);
    for (size_t i = first + pairs; i < end - pairs; ++i) open.push_back(corner_at(i));
  }
  for (auto& shell : shell_of) shell = shell_of[shell];
  std::ranges::sort(open);
}

}  // namespace kerf
