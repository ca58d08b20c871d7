#pragma once

#include <cstdint>
#include <unordered_map>

#include "compile/compiled_scene.hpp"
#include "scene/mesh.hpp"

namespace kerf {

/// Adds each mesh's triangles and BVH to a flat scene once, however often it is placed.
class MeshTrees {
 public:
  /// `previous` may be null.
  MeshTrees(CompiledScene& compiled, const CompiledScene* previous, std::stop_token stop)
      : compiled_(compiled), previous_(previous), stop_(std::move(stop)) {}

  MeshTree tree_of(const Mesh& mesh);

  /// 1, or -1 if the mesh is inside out. Throws if it has no inside.
  float orientation_of(const Mesh& mesh);

 private:
  MeshTree build(const Mesh& mesh);
  MeshTree copy(const Mesh& mesh);

  CompiledScene& compiled_;
  const CompiledScene* previous_;
  std::stop_token stop_;
  std::unordered_map<const Mesh*, float> orientations_;
};

}  // namespace kerf
