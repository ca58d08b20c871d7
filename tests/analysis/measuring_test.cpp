// What clicks land on, and what lies between them.
#include "analysis/measuring.hpp"

#include "support/scratch.hpp"
#include "support/shapes.hpp"

namespace kerf::test {
namespace {

using LandmarkKind = Landmark::Kind;

/// Clicks with pixels of 0.01, along one direction.
struct Clicker {
  NodePtr tree;
  glm::dvec3 way;
  Inspection inspection;

  [[nodiscard]] std::optional<Landmark> at(const glm::dvec3& point, bool hits = true) const {
    const auto unit = glm::normalize(way);
    return landmark_along(tree, inspection, finite_bounds(*tree),
                          {point - 50.0 * unit, unit, hits ? std::optional(50.0) : std::nullopt, 0.01});
  }
};

Clicker clicker_of(const std::string& model, const glm::dvec3& way) {
  return {load_scene(write_scratch("model.scad", model))->root.children[0], way};
}

void expect_landmark(const std::optional<Landmark>& found, LandmarkKind kind, const glm::dvec3& point,
                     double tolerance = 1e-5) {
  ASSERT_TRUE(found);
  EXPECT_EQ(found->kind, kind) << point.x << " " << point.z;
  EXPECT_LT(glm::distance(found->point, point), tolerance) << point.x << " " << point.z;
}

TEST(Snapping, FindsTheTrueEdgesOfASectionFromEitherSide) {
  write_scratch("cube.stl", binary_stl(cube_corners()));
  Clicker clicker{scene_of(R"({"type": "difference", "children": [
      {"type": "union", "children": [{"type": "box", "size": 4}, {"type": "box", "size": 2, "translate": [2, 0, 0]}]},
      {"type": "file", "path": "cube.stl", "translate": [-2, 0, 2], "scale": 0.5}]})")
                      ->root.children.front(),
                  {0, 1, 0},
                  {.cut = SectionPlane{{0, -1, 0}, 0}}};
  for (const double off : {-0.05, 0.05}) {
    expect_landmark(clicker.at({0, 0, -2 + off}, off > 0), LandmarkKind::edge, {0, 0, -2});
    expect_landmark(clicker.at({-1.5 + off, 0, 1.8}), LandmarkKind::edge, {-1.5, 0, 1.8});
    // That is inside the union.
    expect_landmark(clicker.at({2 + off, 0, 0}), LandmarkKind::face, {2 + off, 0, 0});
  }
  EXPECT_FALSE(clicker.at({0, 0, -2.1}, false));
  expect_landmark(clicker.at({2.03, 0, -2.04}, false), LandmarkKind::corner, {2, 0, -2});
  expect_landmark(clicker.at({-1.53, 0, 2.04}, false), LandmarkKind::corner, {-1.5, 0, 2});
  clicker.inspection.hidden = {{0, 0, 1}};
  expect_landmark(clicker.at({2.05, 0, 0}, false), LandmarkKind::edge, {2, 0, 0});
}

TEST(Snapping, FindsCornersAndEdgesThatShowAndNoHiddenOne) {
  const auto clicker = clicker_of("cube([4, 3, 2]);", {-1, 2, -1.5});
  expect_landmark(clicker.at({3.97, 0.02, 2}), LandmarkKind::corner, {4, 0, 2});
  expect_landmark(clicker.at({0, 3, 2.04}, false), LandmarkKind::corner, {0, 3, 2});
  const auto edge = clicker.at({2, 0.03, 2}).value();
  EXPECT_EQ(edge.kind, LandmarkKind::edge);
  EXPECT_NEAR(std::abs(edge.direction.x), 1, 1e-9);
  EXPECT_NEAR(glm::distance(glm::dvec2(edge.point.y, edge.point.z), {0, 2}), 0, 1e-5);
  // The far corner is right behind this point.
  expect_landmark(clicker.at({4.0 / 3, 1.0 / 3, 2}), LandmarkKind::face, {4.0 / 3, 1.0 / 3, 2});
}

TEST(Measuring, HoleAndBossHaveTheDiameterAndTheAxisOfTheirPrimitives) {
  const auto clicker = clicker_of(
      R"($fn = 40; difference() { cube([20, 10, 4]); translate([5, 5, -1]) scale(2) cylinder(d = 1.6, h = 9); }
                                     translate([14, 5, 4]) linear_extrude(3) circle(d = 5);)",
      {0, 1, -1});
  const auto wall = clicker.at({5, 6.6, 3}).value();
  expect_landmark(wall, LandmarkKind::hole, {5, 5, 3}, 0.01);
  EXPECT_NEAR(wall.diameter, 3.2, 1e-9);
  EXPECT_EQ(wall.sides, 40);
  EXPECT_NEAR(std::abs(wall.direction.z), 1, 1e-9);
  expect_landmark(clicker.at({5, 3.36, 4}), LandmarkKind::hole, {5, 5, 4});
  expect_landmark(clicker.at({14, 5, 7}), LandmarkKind::face, {14, 5, 7});
  const auto boss = clicker.at({14, 2.5, 6}).value();
  EXPECT_EQ(boss.kind, LandmarkKind::boss);
  EXPECT_NEAR(boss.diameter, 5, 1e-9);
  EXPECT_NEAR(measure(wall, boss).distance(), 9, 1e-9);
  // To the back edge, and to the front face, it is measured square to the axis.
  EXPECT_NEAR(measure(wall, clicker.at({2, 9.98, 4}).value()).distance(), 5, 1e-5);
  EXPECT_NEAR(measure(clicker.at({9, 0, 1}).value(), wall).distance(), 5, 1e-5);
}

TEST(Measuring, FacesGiveADistanceIfTheyAreParallelAndElseAnAngle) {
  const auto clicker = clicker_of(
      "rotate([90, 0, 0]) linear_extrude(9) polygon([[0, 0], [9, 0], [9, 1], [6, 1], [4, 1 + 2 * tan(30)], [4, 5], [0, "
      "5]]);",
      {0, 0, -1});
  const auto low = clicker.at({8, -2, 1}).value();
  const auto across = measure(low, clicker.at({1, -7, 5}).value());
  EXPECT_FALSE(across.degrees);
  EXPECT_NEAR(across.distance(), 4, 1e-5);
  EXPECT_NEAR(measure(low, clicker.at({5, -2, 1 + std::tan(glm::radians(30.0))}).value()).degrees.value(), 150, 1e-3);
  EXPECT_NEAR(measure(low, clicker.at({8, -5, 1}).value()).distance(), 3, 1e-5);
  EXPECT_NEAR(measure(clicker.at({8.98, -2, 1}).value(), clicker.at({0.02, -6, 5}).value()).distance(),
              std::hypot(9, 4), 1e-5);
}

}  // namespace
}  // namespace kerf::test
