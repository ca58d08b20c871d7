#include "compile/light_tree.hpp"

#include <algorithm>

namespace kerf {
namespace {

/// Below this depth nodes are split at the median, which bounds the depth of the tree.
constexpr int kDeepestSpatialCut = 24;

/// Partitions the leaves, and returns the size of the left part.
size_t split(std::span<LightLeaf> leaves, const Bounds& centers, int depth) {
  const auto size = centers.size();
  const int axis = size.x == max_component(size) ? 0 : size.y == max_component(size) ? 1 : 2;
  const double middle = centers.center()[axis];
  const auto second =
      std::partition(leaves.begin(), leaves.end(), [&](const LightLeaf& leaf) { return leaf.center[axis] < middle; });
  if (depth < kDeepestSpatialCut && second != leaves.begin() && second != leaves.end()) return second - leaves.begin();
  std::nth_element(leaves.begin(), leaves.begin() + std::ssize(leaves) / 2, leaves.end(),
                   [&](const LightLeaf& a, const LightLeaf& b) { return a.center[axis] < b.center[axis]; });
  return leaves.size() / 2;
}

void fill_node(std::uint32_t index, std::span<LightLeaf> leaves, std::uint32_t first_leaf, int depth,
               CompiledScene& compiled) {
  Bounds centers;
  double power = 0;
  glm::dvec3 center(0);
  for (const auto& leaf : leaves) {
    centers.add(leaf.center);
    power += leaf.power;
    center += leaf.center * double{leaf.power};
  }
  center /= power;
  double radius = 0;
  for (const auto& leaf : leaves) radius = std::max(radius, glm::distance(leaf.center, center) + leaf.radius);

  const auto children = next_index(compiled.light_nodes);
  compiled.light_nodes[index] = {.sphere = {center, radius},
                                 .power = static_cast<float>(power),
                                 .ref = leaves.size() == 1 ? LIGHT_LEAF | leaves[0].light : children,
                                 .leaf_end = first_leaf + static_cast<std::uint32_t>(leaves.size())};
  if (leaves.size() == 1) {
    compiled.lights[leaves[0].light].leaf_index = first_leaf;
    return;
  }
  compiled.light_nodes.resize(children + 2);
  const size_t count = split(leaves, centers, depth);
  fill_node(children, leaves.first(count), first_leaf, depth + 1, compiled);
  fill_node(children + 1, leaves.subspan(count), first_leaf + count, depth + 1, compiled);
}

}  // namespace

void add_light_tree(std::span<LightLeaf> leaves, std::uint32_t root, CompiledScene& compiled) {
  const auto dark = std::partition(leaves.begin(), leaves.end(), [](const LightLeaf& leaf) { return leaf.power > 0; });
  if (dark != leaves.begin()) fill_node(root, {leaves.begin(), dark}, 0, 0, compiled);
}

}  // namespace kerf
