#include "solid/bodies.hpp"

#include <numbers>
#include <span>

#include "solid/disjoint_sets.hpp"

namespace kerf::solid {
namespace {

struct MeasuredShell {
  IndexedMesh mesh;
  Bounds bounds;
  double volume = 0;  ///< Negative for a cavity.
};

std::vector<MeasuredShell> split_shells(const IndexedMesh& mesh) {
  DisjointSets connected(mesh.vertices.size());
  for (const auto& triangle : mesh.triangles) {
    connected.join(triangle.x, triangle.y);
    connected.join(triangle.x, triangle.z);
  }
  std::vector<MeasuredShell> shells;
  std::vector<glm::uvec2> places(mesh.vertices.size());  // The shell of each vertex, and its index there.
  for (std::uint32_t i = 0; i < places.size(); ++i) {
    if (connected.root_of(i) == i) {
      places[i].x = shells.size();
      shells.emplace_back();
    }
    places[i].x = places[connected.root_of(i)].x;
    auto& vertices = shells[places[i].x].mesh.vertices;
    places[i].y = vertices.size();
    vertices.push_back(mesh.vertices[i]);
  }
  for (const auto& t : mesh.triangles)
    shells[places[t.x].x].mesh.triangles.emplace_back(places[t.x].y, places[t.y].y, places[t.z].y);
  for (auto& shell : shells)
    std::tie(shell.bounds, shell.volume) = std::pair(bounds_of(shell.mesh), volume_of(shell.mesh));
  return shells;
}

/// By the sum of the triangles' solid angles (Van Oosterom and Strackee 1983).
bool winds_around(const IndexedMesh& mesh, const glm::dvec3& point) {
  double half_angles = 0;
  for (const auto& triangle : mesh.triangles) {
    const auto toward = [&](int corner) { return glm::normalize(mesh.vertices[triangle[corner]] - point); };
    const auto [a, b, c] = std::array{toward(0), toward(1), toward(2)};
    half_angles += std::atan2(glm::dot(a, glm::cross(b, c)), 1 + glm::dot(a, b) + glm::dot(b, c) + glm::dot(c, a));
  }
  return half_angles > std::numbers::pi;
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
      return i == candidates.back() || winds_around(outers[i].mesh, cavity.mesh.vertices[0]);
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
