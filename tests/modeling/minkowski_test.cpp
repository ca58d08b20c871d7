#include "modeling/minkowski.hpp"

#include <gmock/gmock.h>

#include "modeling/hull.hpp"
#include "modeling/meshing.hpp"
#include "modeling/operands.hpp"
#include "scene/facets.hpp"
#include "support/shapes.hpp"

namespace kerf::test {
namespace {

solid::IndexedMesh mesh_of_tree(const NodePtr& tree) {
  return modeling::mesh_solid({.shape = CsgOp::unite, .children = {tree}}, 0, {});
}

/// One mesh, so that the sum cannot be distributed over the members.
NodePtr fuse(const std::vector<NodePtr>& members) {
  return modeling::make_operand_node(solid::corners_of(mesh_of_tree(make_node({.children = members}))),
                                     {.is_regular = true});
}

/// The sum of two unions of convex solids is the union of the hulls of their pairs.
void expect_sum_of_members(const std::vector<NodePtr>& first, const std::vector<NodePtr>& second) {
  Node hulls;
  for (const auto& a : first) {
    for (const auto& b : second) {
      modeling::Points sums;
      for (const auto& p : modeling::corners_of(*a, {})) {
        for (const auto& q : modeling::corners_of(*b, {})) sums.push_back(p + q);
      }
      hulls.children.push_back(modeling::make_operand_node(modeling::hull_surface(sums), {.is_regular = true}));
    }
  }
  const auto expected = mesh_of_tree(make_node(hulls));
  const auto found =
      mesh_of_tree(modeling::minkowski_sum(fuse(first), second.size() == 1 ? second[0] : fuse(second), {}));
  EXPECT_NEAR(solid::volume_of(found), solid::volume_of(expected), 1e-3);
  EXPECT_NEAR(solid::area_of(found), solid::area_of(expected), 1e-2);
}

std::vector<NodePtr> random_members(Dice& dice, int count, bool turns) {
  std::vector<NodePtr> members;
  for (int i = 0; i < count; ++i) {
    const auto size = 1.0 + glm::round(glm::abs(dice.point(2)));
    const auto shape = dice.below(3) > 0 ? Node::Shape(Box{glm::dvec3(0), size}) : Sphere{size.x, 4 + dice.below(5)};
    members.push_back(
        make_node({.shape = shape,
                   .transform = translation(glm::round(dice.point(2))) * (turns ? dice.rotation() : glm::dmat4(1))}));
  }
  return members;
}

TEST(Minkowski, OfAnySolidAndAConvexOneIsTheUnionOfTheirHulls) {
  Dice dice(1);
  for (int round = 0; round < 40 && !HasFailure(); ++round) {
    SCOPED_TRACE(round);
    expect_sum_of_members(random_members(dice, 4, round % 2 == 0), random_members(dice, 1, round % 4 == 0));
  }
}

TEST(Minkowski, OfTwoConcaveSolidsIsToo) {
  Dice dice(2);
  for (int round = 0; round < 4 && !HasFailure(); ++round) {
    SCOPED_TRACE(round);
    expect_sum_of_members(random_members(dice, 2, round % 2 == 0), random_members(dice, 2, round % 2 == 0));
  }
}

TEST(Minkowski, PlugsAHoleThatIsSmallerThanTheOtherOperand) {
  const auto box = [](const glm::dvec3& half) { return make_node({.shape = Box{-half, half}}); };
  const auto washer = make_node({.shape = CsgOp::subtract, .children = {box({5, 5, 0.1}), box({0.5, 0.5, 1})}});
  const auto sum = mesh_of_tree(modeling::minkowski_sum(washer, box({2, 2, 2}), {}));
  EXPECT_NEAR(solid::volume_of(sum), 14 * 14 * 4.2, 1e-6);
  EXPECT_EQ(sum.triangles.size(), 12);
}

TEST(Minkowski, SweepsAConcaveSolidAlongASegmentOrOverAPlate) {
  const auto corner =
      fuse({make_node({.shape = Box{{0, 0, 0}, {4, 1, 1}}}), make_node({.shape = Box{{0, 0, 0}, {1, 4, 1}}})});
  const auto flattened = [](const glm::dvec3& size) {
    return make_node({.shape = Box{glm::dvec3(0), glm::dvec3(1)},
                      .transform = glm::dmat3(size.x, 0, 0, 0, size.y, 0, 0, 0, size.z)});
  };
  EXPECT_NEAR(solid::volume_of(mesh_of_tree(modeling::minkowski_sum(corner, flattened({2, 0, 0}), {}))), 7 + 2 * 4,
              1e-6);
  EXPECT_NEAR(solid::volume_of(mesh_of_tree(modeling::minkowski_sum(corner, flattened({2, 2, 0}), {}))), 36 - 9, 1e-6);
  EXPECT_NEAR(solid::volume_of(mesh_of_tree(modeling::minkowski_sum(corner, flattened({0, 0, 0}), {}))), 7, 1e-6);
}

}  // namespace
}  // namespace kerf::test
