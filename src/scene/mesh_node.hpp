#pragma once

#include "scene/node.hpp"

namespace kerf {

/// A node for `mesh` with these triangles added, as floats about a local origin. With none, it is an empty union.
NodePtr make_mesh_node(Triangles triangles, Mesh mesh);

/// As precisely as they are known.
Triangles triangles_of(const Mesh& mesh);

/// Those of a mesh that has an inside, after repair.
Triangles solid_surface(const MeshPtr& mesh);

}  // namespace kerf
