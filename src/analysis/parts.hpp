// What a modeler would call the parts of a model.
#pragma once

#include "scene/tree.hpp"

namespace kerf {

struct Part {
  std::string name;  ///< No two are the same.
  SourceSpan source;
  NodePath path;
};

/// The nodes of those names; or with none, a scene's objects, or the statements of a model that stand for separate
/// things (docs/check.md has the rules). Throws for a name that the solid does not have.
std::vector<Part> parts_of(const NodePtr& tree, bool is_model, const std::vector<std::string>& names = {});

/// The names that `parts_of` accepts. Those of the modules that the model's own file calls come first.
std::vector<std::string> part_candidates(const Node& tree);

/// Those of the names that are candidates. A part may come and go with an edit.
std::vector<std::string> present_part_names(const Node& tree, std::vector<std::string> names);

/// The tree with each part as an object, moved away from the middle by `explosion` times its distance from there. Those
/// that have no material get a color, which is added to `scene` and is never red.
NodePtr taken_apart(const NodePtr& tree, const std::vector<Part>& parts, double explosion, Scene& scene);

/// What the booleans above it leave of the part, as one solid in the tree's space, at time 0, with no materials. Meshes
/// that have no inside are left out.
NodePtr solid_of(const NodePtr& tree, const Part& part, std::vector<std::string>& warnings);

bool is_unbounded(const Node& solid);

/// The union of all in the tree that has a volume, as `solid_of` gives it.
Node whole_solid(const NodePtr& tree, bool is_model, std::vector<std::string>& warnings);

}  // namespace kerf
