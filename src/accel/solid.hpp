#pragma once

#include "accel/expression.hpp"
#include "accel/flat_scene.hpp"
#include "accel/mesh_trees.hpp"
#include "accel/placement.hpp"
#include "scene/node.hpp"

namespace kerf {

/// Writes an object's tree as an expression over halfspaces, in the object's own frame: its own transform and spin are
/// left to its instance. Its surfaces are added to `flat`.
Solid solid_of(const Node& object, MaterialId material, FlatScene& flat, Motions& motions, MeshTrees& meshes);

}  // namespace kerf
