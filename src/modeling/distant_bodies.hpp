#pragma once

#include "modeling/meshing.hpp"

namespace kerf::modeling {

/// As `mesh_solid`. Members of a union that are tiny beside the distances between them are meshed apart: the tolerance
/// of one mesh for all would swallow those.
solid::IndexedMesh mesh_distant_bodies(const Node& solid, double sagitta, const solid::Monitor& monitor);

}  // namespace kerf::modeling
