#pragma once

#include "compile/compiled_scene.hpp"

namespace kerf {

/// An object's node. Its name and source are its own, or else those of the nearest group that has any.
struct SceneObject {
  const Node* node;
  SourceCall label;
};

/// The object of each of the compiled scene's `extents`.
std::vector<SceneObject> list_objects(const Scene& scene, const CompiledScene& compiled);

}  // namespace kerf
