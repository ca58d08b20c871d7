// From a closed mesh in doubles to one that a slicer takes with nothing to repair.
#pragma once

#include <stop_token>

#include "solid/indexed_mesh.hpp"

namespace kerf::solid {

/// Its vertices are distinct floats. No triangle has a corner twice, and each edge has two triangles, which run along
/// it in opposite directions. That holds too when a reader joins corners by their coordinates, as in an STL file.
struct PrintableMesh {
  glm::dvec3 origin{0};  ///< To be added to the vertices.
  IndexedMesh surface;
  double volume = 0;
  size_t bodies = 0;  ///< Connected solids. A cavity is none.
};

/// Rounds a closed mesh to floats about `origin`, and parts the faces around each pinched edge by the least that floats
/// allow. It verifies the result, and throws if that is not printable or has lost its volume.
PrintableMesh make_printable(const IndexedMesh& mesh, const glm::dvec3& origin, const std::stop_token& stop);

}  // namespace kerf::solid
