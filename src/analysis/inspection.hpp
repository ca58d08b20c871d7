#pragma once

#include "scene/node_ids.hpp"
#include "scene/section.hpp"
#include "scene/tree.hpp"

namespace kerf {

/// What is done to a scene only to look into it. `NodeName` names a node below the group of its objects.
template <class NodeName>
struct BasicInspection {
  std::vector<NodeName> hidden;
  NodeName isolated{};  ///< All that is not within it is hidden. By default, the root.
  bool ghosts = false;
  bool grid = false;
  std::optional<SectionPlane> cut;

  bool operator==(const BasicInspection&) const = default;
};
/// As it is kept from one version of a scene to the next, and as it applies to one version.
using InspectionById = BasicInspection<NodeId>;
using Inspection = BasicInspection<NodePath>;

/// Nodes that are gone are left out.
Inspection resolved(const InspectionById& inspection, const NodeIds& ids);
bool is_hidden(const NodePath& path, const Inspection& inspection);

/// What is neither hidden nor left out by isolating. Null if that is nothing.
NodePtr visible_tree(const NodePtr& tree, const Inspection& inspection);

/// The scene, staged, as the inspection shows it.
Scene with_inspection(Scene scene, const Inspection& inspection, double aspect, const std::stop_token& stop = {});

/// The distance between the grid's lines: a power of ten.
double grid_spacing(const Bounds& subject);

}  // namespace kerf
