#pragma once

#include "solid/indexed_mesh.hpp"

namespace kerf::solid {

void append_mesh(IndexedMesh& mesh, const IndexedMesh& more);

/// The connected solids of a closed mesh, each with its cavities. An edge or a vertex joins none.
std::vector<IndexedMesh> split_bodies(const IndexedMesh& mesh);

/// The center of mass of a closed mesh that has a volume.
glm::dvec3 centroid_of(const IndexedMesh& mesh);

}  // namespace kerf::solid
