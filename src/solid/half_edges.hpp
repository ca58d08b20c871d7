// How the triangles of a closed mesh meet. A half-edge is three times its triangle, plus the corner that it starts at.
#pragma once

#include <functional>
#include <span>

#include "solid/indexed_mesh.hpp"

namespace kerf::solid {

/// The vertex that is so many steps on from where a half-edge starts.
inline std::uint32_t corner_at(const IndexedMesh& mesh, std::uint32_t half_edge, std::uint32_t steps = 0) {
  return mesh.triangles[half_edge / 3][static_cast<int>((half_edge + steps) % 3)];
}

/// Calls `visit` with the half-edges of each edge. Throws unless as many run one way as the other.
void for_each_edge(const IndexedMesh& mesh, const std::function<void(std::span<const std::uint32_t>)>& visit);

/// The material between two triangles that have an edge in common.
struct Wedge {
  std::array<std::uint32_t, 2> half_edges;
  glm::dvec3 inward;  ///< From the edge, along its bisector.
};

/// There are several where the edge is pinched.
std::vector<Wedge> wedges_around(const IndexedMesh& mesh, std::span<const std::uint32_t> edge);

/// For each half-edge, the other one of its wedge.
std::vector<std::uint32_t> find_twins(const IndexedMesh& mesh);

}  // namespace kerf::solid
