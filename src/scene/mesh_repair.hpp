// From meshes as people have them to the solids that a slicer would print.
#pragma once

#include "scene/mesh.hpp"

namespace kerf {

/// Welds cracks, drops duplicate faces, splits edges at T-junctions, turns faces and shells outwards, and fills holes.
/// A mesh that needs none of that is returned itself. The result is kept with the mesh.
SolidMesh as_solid(const MeshPtr& mesh);

}  // namespace kerf
