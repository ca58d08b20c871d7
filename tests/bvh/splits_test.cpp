// Spatial splits, and the parallel parts of the builder.
#include <glm/gtc/matrix_transform.hpp>

#include "bvh/triangle_bvh.hpp"
#include "compile/compiled_scene.hpp"
#include "scene/section.hpp"
#include "support/scratch.hpp"
#include "support/shapes.hpp"

namespace kerf::test {
namespace {

/// Closed, slanted beams, 200 times as long as they are thick, and the frame of each.
std::pair<std::vector<glm::vec3>, std::vector<glm::dmat4>> beams(Dice& dice, int count, double offset) {
  std::vector<glm::vec3> corners;
  std::vector<glm::dmat4> frames;
  for (int i = 0; i < count; ++i) {
    const auto moved = glm::translate(glm::dmat4(1), offset + dice.point(1));
    frames.push_back(glm::scale(moved * dice.rotation(), {4, 0.02, 0.02}));
    for (const auto& corner : cube_corners()) corners.emplace_back(frames.back() * glm::dvec4(corner, 1));
  }
  return {corners, frames};
}

/// Moeller and Trumbore's test, of every triangle.
double nearest_triangle(const std::vector<glm::vec3>& corners, const glm::dvec3& origin, const glm::dvec3& direction) {
  double nearest = kMiss;
  for (size_t i = 0; i < corners.size(); i += 3) {
    const glm::dvec3 a = corners[i];
    const auto solved =
        glm::inverse(glm::dmat3(glm::dvec3(corners[i + 1]) - a, glm::dvec3(corners[i + 2]) - a, -direction)) *
        (origin - a);
    if (solved.x >= 0 && solved.y >= 0 && solved.x + solved.y <= 1 && solved.z > 0)
      nearest = std::min(nearest, solved.z);
  }
  return nearest;
}

TEST(SpatialSplits, RaysFromInsideThinBeamsMeetTheNearestTriangle) {
  Dice dice(3);
  for (const double offset : {0.0, 100.0}) {
    const auto [corners, frames] = beams(dice, 40, offset);
    std::vector<gpu::BvhNode> nodes;
    ASSERT_TRUE(build_triangle_bvh(*mesh_of(corners), true, nodes, {}).has_splits);
    std::vector<Ray> rays(4000);
    for (size_t i = 0; i < rays.size(); ++i)
      rays[i] = ray(frames[i % frames.size()] * glm::dvec4(dice.point(0.9), 1), dice.direction());
    const auto found = distances(scene_with({make_node({.shape = mesh_of(corners)})}), rays);
    for (size_t i = 0; i < rays.size(); ++i) {
      const auto& [x, y, z] = rays[i].origin;
      const auto& [dx, dy, dz] = rays[i].direction;
      ASSERT_NEAR(found[i], nearest_triangle(corners, {x, y, z}, {dx, dy, dz}), 2e-3) << i;
    }
  }
}

TEST(SpatialSplits, StoreEachTriangleOnceAndLeaveAnEvenMeshWhole) {
  Dice dice(4);
  const auto corners = beams(dice, 40, 0).first;
  std::vector<gpu::BvhNode> nodes;
  auto order = build_triangle_bvh(*mesh_of(corners), true, nodes, {}).order;
  std::ranges::sort(order);
  ASSERT_EQ(order.size(), corners.size() / 3);
  for (size_t i = 0; i < order.size(); ++i) ASSERT_EQ(order[i], i);
  EXPECT_FALSE(build_triangle_bvh(*mesh_of(cube_corners(9)), true, nodes, {}).has_splits);
}

TEST(SpatialSplits, AreLeftOutOfAMeshThatASectionCaps) {
  Dice dice(5);
  auto scene = scene_with({make_node({.shape = mesh_of(beams(dice, 40, 0).first)})});
  const auto whole = compile_scene(scene);
  apply_section(scene, {kZ, 0});
  const auto cut = compile_scene(scene, &whole);
  EXPECT_GT(whole.nodes.size(), whole.triangles.size());
  EXPECT_LT(cut.nodes.size(), cut.triangles.size());
}

/// Checks that each box holds all below it, and counts how often each item is in a leaf.
Bounds checked_bounds(gpu::NodeRef ref, const std::vector<gpu::BvhNode>& nodes, const Bvh& bvh,
                      const std::vector<FloatBox>& boxes, std::vector<int>& uses) {
  if (ref >= REF_TRIANGLES) {
    const auto item = bvh.order.at(ref & gpu::REF_INDEX_MASK);
    ++uses[item];
    return {boxes[item].low, boxes[item].high};
  }
  Bounds all;
  for (int child = 0; child < 2; ++child) {
    const auto below = checked_bounds(nodes.at(ref).children[child], nodes, bvh, boxes, uses);
    EXPECT_TRUE(child_box(nodes[ref], child).contains(below));
    all.add(below);
  }
  return all;
}

TEST(Builder, LargeTreeHoldsEveryItemOnceAndItsRootSeparatesTwoClusters) {
  Dice dice(6);
  std::vector<FloatBox> boxes(300'000);
  for (auto& box : boxes) {
    box.low = dice.point(1) + (dice.below(3) == 0 ? 10.0 : 0.0);
    box.high = box.low + 0.01F;
  }
  std::vector<gpu::BvhNode> nodes;
  const auto bvh = build_bvh(boxes, {.first_leaf = REF_CELL}, nodes);
  std::vector<int> uses(boxes.size());
  checked_bounds(bvh.root, nodes, bvh, boxes, uses);
  EXPECT_EQ(std::ranges::count(uses, 1), std::ssize(boxes));
  for (int child = 0; child < 2; ++child) EXPECT_LT(max_component(child_box(nodes[bvh.root], child).size()), 2.1);
}

// A large range is split by a sample, which would pass over either of these.
TEST(Builder, RootSetsApartOneLargeOrDistantItemAmongMany) {
  for (const FloatBox& odd : {FloatBox{glm::vec3(-3), glm::vec3(3)}, FloatBox{glm::vec3(99), glm::vec3(99.01F)}}) {
    Dice dice(7);
    std::vector<FloatBox> boxes(300'000);
    for (auto& box : boxes) {
      box.low = dice.point(1);
      box.high = box.low + 0.01F;
    }
    boxes[1] = odd;
    std::vector<gpu::BvhNode> nodes;
    const auto bvh = build_bvh(boxes, {.first_leaf = REF_CELL}, nodes);
    const auto leaf = nodes[bvh.root].children.y;
    ASSERT_GE(leaf, REF_CELL);
    EXPECT_EQ(bvh.order[leaf - REF_CELL], 1);
  }
}

}  // namespace
}  // namespace kerf::test
