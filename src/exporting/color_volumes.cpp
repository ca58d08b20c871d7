#include "exporting/color_volumes.hpp"

#include <glm/gtc/color_space.hpp>

#include "scene/cropping.hpp"

namespace kerf {
namespace {

using Solids = std::map<ColorCode, ColoredSolid>;

ColorCode code_of(const Material& material) {
  const glm::uvec3 bytes(glm::round(255.0F * glm::convertLinearToSRGB(material.color)));
  return bytes.r << 16 | bytes.g << 8 | bytes.b;
}

[[gnu::noinline]] NodePtr with_operands(const Node& node, std::vector<NodePtr> children) {
  return make_node({.shape = node.shape,
                    .children = std::move(children),
                    .transform = node.transform,
                    .rounded_to_six_digits = node.rounded_to_six_digits});
}

/// Of a union whose children have these solids.
[[gnu::noinline]] Solids split_union(const Node& node, const std::vector<Solids>& of_children) {
  std::vector<Bounds> bounds;
  bounds.reserve(node.children.size());
  for (const auto& child : node.children) bounds.push_back(transformed(crop_operands(*child).bounds, child->transform));
  std::map<ColorCode, std::vector<NodePtr>> members;
  Solids solids;
  for (size_t i = 0; i < of_children.size(); ++i) {
    for (const auto& [color, solid] : of_children[i]) {
      Node rest{.shape = CsgOp::subtract, .children = {solid.tree}};
      for (size_t later = i + 1; later < of_children.size(); ++later) {
        const auto& colors = of_children[later];
        if (bounds[i].overlaps(bounds[later]) && colors.size() > colors.count(color))
          rest.children.push_back(node.children[later]);
      }
      members[color].push_back(make_node(std::move(rest)));
      solids.try_emplace(color, solid);
    }
  }
  for (auto& [color, solid] : solids) solid.tree = with_operands(node, std::move(members.at(color)));
  return solids;
}

Solids split(const NodePtr& node, const Scene& scene, ColorCode color) {
  if (node->material) color = code_of(scene.materials[*node->material]);
  Solids solids;
  if (!std::holds_alternative<CsgOp>(node->shape)) {
    solids[color] = {node};
  } else if (node->unites()) {
    std::vector<Solids> of_children;
    for (const auto& child : node->children) {
      const auto& own = of_children.emplace_back(split(child, scene, color));
      solids.insert(own.begin(), own.end());
    }
    if (solids.size() > 1) solids = split_union(*node, of_children);
  } else if (!node->children.empty()) {
    solids = split(node->children[0], scene, color);
    for (auto& [code, solid] : solids) {
      auto operands = node->children;
      operands[0] = solid.tree;
      solid.tree = with_operands(*node, std::move(operands));
    }
  }
  if (solids.size() == 1) {
    auto& only = solids.begin()->second;
    only = {node, node->name.empty() ? only.name : node->name};
  }
  return solids;
}

}  // namespace

std::map<ColorCode, ColoredSolid> split_by_color(const NodePtr& tree, const Scene& scene, const Material& fallback) {
  return split(tree, scene, code_of(fallback));
}

}  // namespace kerf
