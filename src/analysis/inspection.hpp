#pragma once

#include "scene/section.hpp"
#include "scene/tree.hpp"

namespace kerf {

/// What is done to a scene only to look into it. Paths start at the group of its objects.
struct Inspection {
  std::vector<NodePath> hidden;
  NodePath isolated;  ///< All that is not within it is hidden.
  bool ghosts = false;
  bool grid = false;
  std::optional<SectionPlane> cut;
  bool operator==(const Inspection&) const = default;

  [[nodiscard]] bool hides(const NodePath& path) const;
};

/// What is neither hidden nor left out by isolating. Null if that is nothing.
NodePtr visible_tree(const NodePtr& tree, const Inspection& inspection);

/// The scene, staged, as the inspection shows it.
Scene with_inspection(Scene scene, const Inspection& inspection, double aspect, const std::stop_token& stop = {});

/// The distance between the grid's lines: a power of ten.
double grid_spacing(const Bounds& subject);

}  // namespace kerf
