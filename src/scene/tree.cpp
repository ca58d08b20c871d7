#include "scene/tree.hpp"

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>
#include <unordered_map>

namespace kerf {
namespace {

struct MaterialRemapper {
  const std::function<std::optional<MaterialId>(MaterialId)>& replace;
  std::unordered_map<const Node*, NodePtr> done;

  NodePtr remap(const NodePtr& node) {
    if (!node->material && node->part_materials.empty() && node->children.empty()) return node;
    auto& result = done[node.get()];
    if (result) return result;
    const auto copy = std::make_shared<Node>(*node);
    if (node->material) copy->material = replace(*node->material);
    for (auto& material : copy->part_materials) material = material ? replace(*material) : std::nullopt;
    for (auto& child : copy->children) child = remap(child);
    const auto varying = [](const Node& each) { return std::tie(each.material, each.part_materials, each.children); };
    return result = varying(*copy) == varying(*node) ? node : copy;
  }
};

}  // namespace

bool is_within(const NodePath& path, const NodePath& ancestor) {
  return path.size() >= ancestor.size() && std::equal(ancestor.begin(), ancestor.end(), path.begin());
}

const Node* node_at(const Node& root, const NodePath& path) {
  const Node* node = &root;
  for (const auto index : path) {
    if (index >= node->children.size()) return nullptr;
    node = node->children[index].get();
  }
  return node;
}

NodePtr scale_to_millimeters(const NodePtr& tree, double millimeters_per_unit) {
  if (millimeters_per_unit == 1) return tree;
  Node scaled = *tree;
  scaled.transform = glm::scale(glm::dmat4(1), glm::dvec3(millimeters_per_unit)) * scaled.transform;
  return make_node(std::move(scaled));
}

glm::dmat4 spin_at(const Node& node, double time) {
  const glm::dmat4 none(1);
  return node.spin ? glm::rotate(none, glm::radians(node.spin->degrees_per_second * time), node.spin->axis) : none;
}

glm::dmat4 world_transform(const glm::dmat4& parent, const Node& node, double time) {
  return (node.spin ? parent * spin_at(node, time) : parent) * node.transform;
}

glm::dmat4 transform_at(const Node& root, const NodePath& path, double time) {
  const Node* node = &root;
  auto transform = world_transform(glm::dmat4(1), root, time);
  for (const auto index : path) {
    node = node->children.at(index).get();
    transform = world_transform(transform, *node, time);
  }
  return transform;
}

NodePtr remap_materials(const NodePtr& tree, const std::function<std::optional<MaterialId>(MaterialId)>& replace) {
  return MaterialRemapper{replace}.remap(tree);
}

bool uses_material(const Scene& scene, const Node& tree, MaterialId material, bool (Material::*test)() const) {
  const auto passes = [&](std::optional<MaterialId> own) { return (scene.materials[own.value_or(material)].*test)(); };
  if (!std::holds_alternative<CsgOp>(tree.shape))
    return passes(material) || std::ranges::any_of(tree.part_materials, passes);
  for (const auto& child : tree.children) {
    if (uses_material(scene, *child, child->material.value_or(material), test)) return true;
  }
  return false;
}

}  // namespace kerf
