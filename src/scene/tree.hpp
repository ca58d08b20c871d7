// Finding nodes in a tree, and making changed copies of one.
#pragma once

#include "scene/scene.hpp"

namespace kerf {

/// The way from a root down to a node, as positions among children.
using NodePath = std::vector<std::uint32_t>;

bool is_within(const NodePath& path, const NodePath& ancestor);

/// Null if the tree has no such node.
const Node* node_at(const Node& root, const NodePath& path);

/// The turn that a node's spin has made by then.
glm::dmat4 spin_at(const Node& node, double time);

/// From the frame of a node to wherever its parent's has been placed.
glm::dmat4 world_transform(const glm::dmat4& parent, const Node& node, double time);

/// From the frame of a node, which must exist, to that of the root's parent.
glm::dmat4 transform_at(const Node& root, const NodePath& path, double time);

/// The tree with each material that a node names replaced. What is shared in it stays shared.
NodePtr remap_materials(const NodePtr& tree, const std::function<std::optional<MaterialId>(MaterialId)>& replace);

inline NodePtr without_materials(const NodePtr& tree) {
  return remap_materials(tree, [](MaterialId /*material*/) { return std::nullopt; });
}

/// Whether a primitive in the tree is of a material that passes the test. The tree's own is `material`.
bool uses_material(const Scene& scene, const Node& tree, MaterialId material, bool (Material::*test)() const);

}  // namespace kerf
