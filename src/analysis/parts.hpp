// What a modeler would call the parts of a model.
#pragma once

#include "scene/tree.hpp"

namespace kerf {

struct Part {
  std::string name;  ///< No two are the same.
  SourceSpan source;
  NodePath path;
};

/// The children of `tree` that are not empty. For a model, it first looks through any lone module call or group, and
/// then through every `if`, `for` and transform. The pieces of a mesh file that only close together are one part.
std::vector<Part> parts_of(const NodePtr& tree, bool is_model);

/// The tree with each part as an object, moved away from the middle by `explosion` times its distance from there. Those
/// that have no material get a color, which is added to `scene` and is never red.
NodePtr taken_apart(const NodePtr& tree, double explosion, Scene& scene);

/// The part as one solid in the tree's space, at time 0, with no materials. Meshes that have no inside are left out.
NodePtr solid_of(const NodePtr& tree, const Part& part, std::vector<std::string>& warnings);

}  // namespace kerf
