#pragma once

#include "scene/section.hpp"
#include "scene/tree.hpp"

namespace kerf::edit {

/// What is done to a scene only to look into it. Paths start at the group of its objects.
struct Inspection {
  std::vector<NodePath> hidden;
  NodePath isolated;  ///< All that is not within it is hidden.
  bool ghosts = false;
  bool grid = false;
  std::optional<Cut> cut;
  bool operator==(const Inspection&) const = default;

  [[nodiscard]] bool hides(const NodePath& path) const;
};

/// What is neither hidden nor left out by isolating. Null if that is nothing.
SharedNode shown_of(const SharedNode& tree, const Inspection& inspection);

/// The scene, staged, as the inspection shows it.
Scene inspected(Scene scene, const Inspection& inspection, double aspect, const std::stop_token& stop = {});

/// The distance between the grid's lines: a power of ten.
double grid_spacing(const Bounds& subject);

}  // namespace kerf::edit
