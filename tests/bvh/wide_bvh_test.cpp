// Eight-wide nodes against the binary ones that they are made of.
#include "bvh/wide_bvh.hpp"

#include "bvh/builder.hpp"
#include "compile/wide_bvhs.hpp"
#include "support/scratch.hpp"
#include "support/shapes.hpp"

namespace kerf::test {
namespace {

/// The leaves and binary nodes below a wide node, with their boxes, and the most wide nodes on the way to one.
int list_below(gpu::NodeRef ref, const WideForest& forest, std::multimap<gpu::NodeRef, Bounds>& found) {
  const auto& node = forest.nodes.at(ref - REF_WIDE_NODE);
  int depth = 0;
  for (int lane = 0; lane < gpu::WIDE_NODE_CHILDREN; ++lane) {
    const auto child = node.children[lane];
    const auto side = [&](int high) {
      return glm::dvec3(node.planes[high][lane], node.planes[2 + high][lane], node.planes[4 + high][lane]);
    };
    const Bounds box{side(0), side(1)};
    EXPECT_EQ(box.empty(), child == REF_END);
    std::multimap<gpu::NodeRef, Bounds> below;
    if (child >= REF_WIDE_NODE && child < REF_TRIANGLES) {
      depth = std::max(depth, list_below(child, forest, below));
    } else if (child != REF_END) {
      below.emplace(child, box);
    }
    for (const auto& [each, inner] : below) EXPECT_TRUE(box.contains(inner));
    found.merge(below);
  }
  return depth + 1;
}

TEST(WideBvh, OfACubicGridHasOnlyFullNodesAndEveryLeafOnce) {
  std::vector<FloatBox> boxes;
  for (int i = 0; i < 512; ++i) {
    const glm::vec3 corner(glm::ivec3(i % 8, i / 8 % 8, i / 64));
    boxes.push_back({corner, corner + 1.0F});
  }
  std::vector<gpu::BvhNode> nodes;
  const auto bvh = build_bvh(boxes, {.first_leaf = REF_CELL}, nodes);
  const auto forest = collapse_bvh({nodes}, std::array{bvh.root}, 0);
  EXPECT_EQ(forest.nodes.size(), 1 + 8 + 64);
  std::multimap<gpu::NodeRef, Bounds> leaves;
  EXPECT_EQ(list_below(forest.roots.at(0), forest, leaves), 3);
  ASSERT_EQ(leaves.size(), boxes.size());
  for (std::uint32_t i = 0; const auto& [ref, box] : leaves) {
    EXPECT_EQ(ref, REF_CELL + i);
    EXPECT_EQ(glm::vec3(box.low), boxes[bvh.order[i++]].low);
  }
}

TEST(WideBvh, OfAChainEndsInBinaryNodesAtTheDepthThatTheStackHolds) {
  std::vector<gpu::BvhNode> chain;
  for (std::uint32_t i = 0; i < 200; ++i) {
    const glm::vec4 spans(0, 1, 0, 1);
    chain.push_back({.spans = {spans, spans, spans}, .children = {REF_CELL + i, i < 199 ? i + 1 : REF_CELL + 200}});
  }
  const auto forest = collapse_bvh({chain}, std::array{gpu::NodeRef{0}}, 0);
  std::multimap<gpu::NodeRef, Bounds> found;
  EXPECT_EQ(list_below(forest.roots.at(0), forest, found), gpu::MAX_WIDE_DEPTH);
  // Node n has n leaves before it.
  EXPECT_EQ(found.begin()->first, found.size() - 1);
}

TEST(WideBvh, OfAMergedMeshIsKeptWhenAnotherObjectIsAdded) {
  auto scene =
      scene_with({make_node({.shape = mesh_of(cube_corners(40))}), make_node({.shape = mesh_of(cube_corners(2))})});
  const auto before = compile_scene(scene);
  WideBvhs wide;
  wide.update(before);
  const auto kept = wide.nodes().segments().at(0).items;
  EXPECT_GT(kept->size(), 1000);
  scene.root.children.push_back(make_node({.shape = Sphere{3}}));
  const auto after = compile_scene(scene, &before);
  wide.update(after);
  EXPECT_EQ(wide.nodes().segments().at(0).items, kept);
  EXPECT_EQ(wide.root_for(after.root), REF_WIDE_NODE + wide.nodes().size() - 1);
}

}  // namespace
}  // namespace kerf::test
