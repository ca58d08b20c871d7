#include "solid/half_edges.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>

#include "solid/polygons.hpp"
#include "util/fail.hpp"

namespace kerf::solid {

void for_each_edge(const IndexedMesh& mesh, const std::function<void(std::span<const std::uint32_t>)>& visit) {
  const auto count = static_cast<std::uint32_t>(3 * mesh.triangles.size());
  const auto low_of = [&](std::uint32_t i) { return std::min(corner_at(mesh, i), corner_at(mesh, i, 1)); };
  // A counting sort, by the lesser vertex.
  std::vector<std::uint32_t> starts(mesh.vertices.size() + 1);
  for (std::uint32_t i = 0; i < count; ++i) ++starts[low_of(i)];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<std::uint32_t> all(count);
  std::vector<std::uint32_t> highs(count);
  for (std::uint32_t i = 0; i < count; ++i) {
    all[--starts[low_of(i)]] = i;
    highs[i] = std::max(corner_at(mesh, i), corner_at(mesh, i, 1));
  }
  const auto descends = [&](std::uint32_t i) { return corner_at(mesh, i) == highs[i]; };
  for (size_t low = 0; low + 1 < starts.size(); ++low) {
    const auto end = all.begin() + starts[low + 1];
    std::ranges::sort(all.begin() + starts[low], end, {}, [&](std::uint32_t i) { return std::pair(highs[i], i); });
    for (auto first = all.begin() + starts[low], last = first; first != end; first = last) {
      last = std::find_if(first, end, [&](std::uint32_t i) { return highs[i] != highs[*first]; });
      if (2 * std::count_if(first, last, descends) != last - first) fail("the mesh is not closed");
      visit({first, last});
    }
  }
}

std::vector<Wedge> wedges_around(const IndexedMesh& mesh, std::span<const std::uint32_t> edge) {
  struct Fin {
    double angle;
    bool ends_wedge;
    std::uint32_t half_edge;
  };
  const auto [low, high] = std::minmax({corner_at(mesh, edge[0]), corner_at(mesh, edge[0], 1)});
  const auto along = mesh.vertices[high] - mesh.vertices[low];
  const auto u = glm::normalize(glm::cross(along, kOblique));
  const auto v = glm::normalize(glm::cross(along, u));
  // Counter-clockwise about the edge, a wedge starts at a face that runs against it.
  std::vector<Fin> fins;
  for (const auto each : edge) {
    const auto outward = mesh.vertices[corner_at(mesh, each, 2)] - mesh.vertices[low];
    fins.push_back({std::atan2(glm::dot(outward, v), glm::dot(outward, u)), corner_at(mesh, each) == low, each});
  }
  std::ranges::sort(fins, {}, [](const Fin& fin) { return std::tuple(fin.angle, !fin.ends_wedge, fin.half_edge); });
  std::vector<Wedge> wedges;
  for (; !fins.empty(); fins.erase(fins.begin(), fins.begin() + 2)) {
    while (fins[0].ends_wedge || !fins[1].ends_wedge) std::rotate(fins.begin(), fins.begin() + 1, fins.end());
    const double middle = (fins[0].angle + fins[1].angle) / 2 + (fins[1].angle < fins[0].angle ? std::numbers::pi : 0);
    wedges.push_back({{fins[0].half_edge, fins[1].half_edge}, std::cos(middle) * u + std::sin(middle) * v});
  }
  return wedges;
}

std::vector<std::uint32_t> find_twins(const IndexedMesh& mesh) {
  std::vector<std::uint32_t> twins(3 * mesh.triangles.size());
  const auto pair_up = [&](std::span<const std::uint32_t> two) {
    twins[two[0]] = two[1];
    twins[two[1]] = two[0];
  };
  for_each_edge(mesh, [&](std::span<const std::uint32_t> edge) {
    if (edge.size() == 2) return pair_up(edge);
    for (const auto& wedge : wedges_around(mesh, edge)) pair_up(wedge.half_edges);
  });
  return twins;
}

}  // namespace kerf::solid
