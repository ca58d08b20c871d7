#pragma once

#include <cstdint>
#include <unordered_map>

#include "accel/flat_scene.hpp"
#include "scene/mesh.hpp"

namespace kerf {

/// Adds each mesh's triangles and BVH to a flat scene once, however often it is placed.
class MeshTrees {
 public:
  explicit MeshTrees(FlatScene& flat) : flat_(flat) {}

  struct Tree {
    std::uint32_t root;
    std::uint32_t first_triangle;
  };
  Tree tree_of(const Mesh& mesh);

  /// 1, or -1 if the mesh is inside out. Throws if it has no inside.
  float orientation_of(const Mesh& mesh);

 private:
  FlatScene& flat_;
  std::unordered_map<const Mesh*, Tree> trees_;
  std::unordered_map<const Mesh*, float> orientations_;
};

}  // namespace kerf
