#include "solid/bodies.hpp"

#include <algorithm>
#include <span>

#include "solid/half_edges.hpp"

namespace kerf::solid {
namespace {

struct MeasuredShell {
  IndexedMesh mesh;
  Bounds bounds;
  double volume = 0;  ///< Negative for a cavity.
};

std::vector<MeasuredShell> split_shells(const IndexedMesh& mesh) {
  const auto twins = find_twins(mesh);
  std::vector<bool> is_reached(mesh.triangles.size());
  std::vector<MeasuredShell> shells;
  // The last shell that had each vertex, counted from 1, and its index there.
  std::vector<glm::uvec2> places(mesh.vertices.size(), glm::uvec2(0));
  std::vector<std::uint32_t> pending;
  const auto reach = [&](std::uint32_t triangle) {
    if (!is_reached[triangle]) pending.push_back(triangle);
    is_reached[triangle] = true;
  };
  for (std::uint32_t first = 0; first < mesh.triangles.size(); ++first) {
    if (is_reached[first]) continue;
    auto& [vertices, triangles] = shells.emplace_back().mesh;
    for (reach(first); !pending.empty();) {
      const auto triangle = pending.back();
      pending.pop_back();
      auto& corners = triangles.emplace_back(mesh.triangles[triangle]);
      for (int i = 0; i < 3; ++i) {
        auto& place = places[corners[i]];
        if (place.x != shells.size()) {
          place = {shells.size(), vertices.size()};
          vertices.push_back(mesh.vertices[corners[i]]);
        }
        corners[i] = place.y;
        reach(twins[3 * triangle + i] / 3);
      }
    }
  }
  for (auto& shell : shells)
    std::tie(shell.bounds, shell.volume) = std::pair(bounds_of(shell.mesh), volume_of(shell.mesh));
  return shells;
}

}  // namespace

void append_mesh(IndexedMesh& mesh, const IndexedMesh& more) {
  for (const auto& corners : more.triangles) mesh.triangles.push_back(corners + glm::uvec3(mesh.vertices.size()));
  mesh.vertices.insert(mesh.vertices.end(), more.vertices.begin(), more.vertices.end());
}

std::vector<IndexedMesh> split_bodies(const IndexedMesh& mesh) {
  auto shells = split_shells(mesh);
  std::ranges::stable_sort(shells, {}, &MeasuredShell::volume);
  const size_t cavity_count =
      std::ranges::count_if(shells, [](const MeasuredShell& shell) { return shell.volume <= 0; });
  const auto outers = std::span(shells).subspan(cavity_count);
  std::vector<IndexedMesh> bodies;
  for (const auto& outer : outers) bodies.push_back(outer.mesh);
  // A cavity belongs to the smallest shell around it.
  for (const auto& cavity : std::span(shells).first(cavity_count)) {
    std::vector<size_t> candidates;
    for (size_t i = 0; i < outers.size(); ++i) {
      if (cavity.volume < 0 && outers[i].bounds.contains(cavity.bounds)) candidates.push_back(i);
    }
    const auto owner = std::ranges::find_if(candidates, [&](size_t i) {
      return i == candidates.back() || winding_number(corners_of(outers[i].mesh), cavity.mesh.vertices[0]) > 0.5;
    });
    if (owner != candidates.end()) append_mesh(bodies[*owner], cavity.mesh);
  }
  return bodies;
}

glm::dvec3 centroid_of(const IndexedMesh& mesh) {
  const auto apex = mesh.vertices[0];
  glm::dvec4 moments(0);
  for (const auto& t : mesh.triangles) {
    const auto [a, b, c] = std::array{mesh.vertices[t.x] - apex, mesh.vertices[t.y] - apex, mesh.vertices[t.z] - apex};
    moments += glm::dot(a, glm::cross(b, c)) * glm::dvec4((a + b + c) / 4.0, 1);
  }
  return apex + glm::dvec3(moments) / moments.w;
}

}  // namespace kerf::solid
