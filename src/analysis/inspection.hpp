#pragma once

#include "scene/node_ids.hpp"
#include "scene/section.hpp"
#include "scene/tree.hpp"

namespace kerf {

/// Pieces of a model's surface, in its upright frame: those that fail a check, and those that pass only as bridges.
struct SurfaceMap {
  Triangles failing, bridges;
};

/// Changes that only affect how a scene is viewed: hiding, isolating, sections, cutters' ghosts, maps and changes.
template <class NodeName>
struct BasicInspection {
  std::vector<NodeName> hidden;
  NodeName isolated{};  ///< Everything outside this node is hidden. By default, the root.
  bool ghosts = false;
  std::optional<SectionPlane> cut;
  bool overlays = true;  ///< Those of OpenSCAD's `#` and `%`.
  bool by_part = false;  ///< Each part is an object of its own color, and a section shows where they overlap.
  float explosion = 0;   ///< With `by_part`: how far they move apart, relative to their distance from the middle.
  std::vector<std::string> part_names;  ///< As `CheckOptions::parts`.
  std::shared_ptr<const SurfaceMap> map;
  std::shared_ptr<const Scene>
      changes;  ///< A `make_diff_scene` in millimeters, which is shown in place of the objects.

  bool operator==(const BasicInspection&) const = default;
};
/// Nodes are stored by id, which survives edits, and applied by path, which is valid for one version of the scene.
using InspectionById = BasicInspection<NodeId>;
using Inspection = BasicInspection<NodePath>;

/// Nodes that are gone are left out.
Inspection resolved(const InspectionById& inspection, const NodeIds& ids);
bool is_hidden(const NodePath& path, const Inspection& inspection);

/// The nodes that are neither hidden nor outside the isolated one. Null if there are none.
NodePtr visible_tree(const NodePtr& tree, const Inspection& inspection);

/// The scene with its defaults and the inspection applied.
Scene with_inspection(Scene scene, const Inspection& inspection, double aspect, const std::stop_token& stop = {});

/// A power of ten that suits the subject's size, for the steps of a drag.
double grid_spacing(const Bounds& subject);

}  // namespace kerf
