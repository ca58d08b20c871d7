// Finding nodes in a tree, and making changed copies of one.
#pragma once

#include "scene/scene.hpp"

namespace kerf {

/// The child indices that lead from a root to a node.
using NodePath = std::vector<std::uint32_t>;

bool is_within(const NodePath& path, const NodePath& ancestor);

/// Null if the tree has no such node.
const Node* node_at(const Node& root, const NodePath& path);

/// The rotation of a node's spin at that time.
glm::dmat4 spin_at(const Node& node, double time);

/// A node's local-to-world transform, given its parent's.
glm::dmat4 world_transform(const glm::dmat4& parent, const Node& node, double time);

/// The local-to-world transform of a node, which must exist.
glm::dmat4 transform_at(const Node& root, const NodePath& path, double time);

/// The tree with each material that a node names replaced. What is shared in it stays shared.
NodePtr remap_materials(const NodePtr& tree, const std::function<std::optional<MaterialId>(MaterialId)>& replace);

inline NodePtr without_materials(const NodePtr& tree) {
  return remap_materials(tree, [](MaterialId /*material*/) { return std::nullopt; });
}

/// Whether a primitive in the tree is of a material that passes the test. The tree's own is `material`.
bool uses_material(const Scene& scene, const Node& tree, MaterialId material, bool (Material::*test)() const);

/// The tree of a scene whose unit is that long, with its lengths in millimeters.
NodePtr scale_to_millimeters(const NodePtr& tree, double millimeters_per_unit);

}  // namespace kerf
