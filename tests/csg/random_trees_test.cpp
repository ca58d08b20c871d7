// Seeded random trees against a brute-force evaluator.
#include <gtest/gtest.h>

#include <glm/gtc/matrix_transform.hpp>

#include "support/reference.hpp"
#include "support/shapes.hpp"

namespace kerf::test {
namespace {

const glm::dmat4 kIdentity(1);

struct Recipe {
  bool on_grid = false;  ///< Whole sizes and places and quarter turns, so that faces are flush everywhere.
  bool spins = false;
  bool is_polyhedral = false;  ///< With no curved or endless surface, so that it is traced as triangles.
  bool is_clipped = false;     ///< Those come from the face clipper, as for a `.csg`.
};

Node::Shape random_shape(Dice& dice, const Recipe& recipe) {
  const auto length = [&] { return recipe.on_grid ? 0.5 * (1 + dice.below(3)) : dice.between(0.3, 1.3); };
  const int sides = (recipe.is_polyhedral ? 1 : dice.below(2)) * (3 + dice.below(recipe.on_grid ? 4 : 12));
  const int kind = dice.below(recipe.on_grid ? 7 : 9);
  switch (recipe.is_polyhedral && (kind == 2 || kind == 7) ? 3 : kind) {
    case 0: return Sphere{length(), sides};
    case 1: return Cone{length(), dice.below(2) * length(), -length(), length(), {sides}};
    case 2: return Torus{length(), length() / 2};
    case 3: return mesh_of(cube_corners(2));
    case 4: {
      const double radius = length();
      return Cone{radius, radius, -length(), length(), {sides}};
    }
    case 7: return Plane{};
    default: return Box{{-length(), -length(), -length()}, {length(), length(), length()}};
  }
}

glm::dmat4 random_transform(Dice& dice, const Recipe& recipe) {
  if (recipe.on_grid) {
    const auto moved = glm::translate(kIdentity, glm::round(dice.point(1.5)) / 2.0);
    return glm::rotate(moved, glm::radians(90.0), glm::dmat3(1)[dice.below(3)]);
  }
  const auto moved = glm::translate(kIdentity, dice.point(0.7));
  const auto turned = moved * dice.rotation();
  if (dice.below(3) != 0) return turned;
  const auto stretch = 1.0 + dice.point(0.4);
  return glm::scale(turned, stretch * glm::dvec3(dice.below(2) == 0 ? 1 : -1, 1, 1));
}

NodePtr random_tree(Dice& dice, const Recipe& recipe, int depth) {
  Node node{.transform = random_transform(dice, recipe)};
  if (recipe.spins && dice.below(4) == 0) node.spin = {dice.direction(), dice.between(-90, 90)};
  if (dice.below(4) == 0) node.material = dice.below(3);
  if (depth == 0) {
    node.shape = random_shape(dice, recipe);
    return make_node(node);
  }
  constexpr std::array kOperations{CsgOp::unite, CsgOp::unite, CsgOp::subtract, CsgOp::subtract, CsgOp::intersect};
  node.shape = kOperations.at(dice.below(kOperations.size()));
  for (int i = 2 + dice.below(3); i > 0; --i)
    node.children.push_back(random_tree(dice, recipe, depth - 1 - dice.below(depth) / 2));
  return make_node(node);
}

/// Every scene holds every kind of surface, far away, so that all of them run the same program.
Scene scene_around(std::vector<NodePtr> objects, double scale) {
  const Node kinds{.shape = CsgOp::unite,
                   .children = {make_node({.shape = Torus{1, 1}}), make_node({.shape = Cone{1, 2, 0, 3}}),
                                make_node({.shape = Sphere{1, 5}}), make_node({.shape = mesh_of(cube_corners())})},
                   .transform = glm::translate(glm::scale(kIdentity, glm::dvec3(scale)), glm::dvec3(1000))};
  objects.insert(objects.end(), 2, make_node(kinds));
  auto scene = scene_with(std::move(objects));
  scene.materials.resize(3);
  return scene;
}

std::vector<Ray> random_rays(Dice& dice, double scale, int count) {
  std::vector<Ray> rays;
  for (int i = 0; i < count; ++i) {
    const auto direction = i % 8 == 0 ? glm::dmat3(1)[dice.below(3)] : dice.direction();
    const auto through = dice.point(1.5);
    rays.push_back(ray(scale * (through - direction * (i % 2 == 0 ? 6.0 : 0.0)), direction));
  }
  return rays;
}

void check_trees(const Recipe& recipe, double scale, unsigned first_seed) {
  constexpr int kTrees = 20;
  constexpr int kRays = 1000;
  int hits = 0;
  for (unsigned seed = first_seed; seed < first_seed + kTrees; ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    // The scale is inside the object, where it changes the coordinates of every surface.
    const Node scaled{
        .shape = CsgOp::unite,
        .children = {random_tree(dice, recipe, 1 + static_cast<int>(seed % 4))},
        .transform = glm::scale(recipe.on_grid && seed % 2 == 0 ? dice.rotation() : kIdentity, glm::dvec3(scale)),
        .rounded_to_six_digits = recipe.is_clipped};
    const auto scene = scene_around({make_node({.shape = CsgOp::unite, .children = {make_node(scaled)}})}, scale);
    const double time = dice.between(0, 20);
    hits += expect_reference_hits(scene, random_rays(dice, scale, kRays), scale, time);
  }
  EXPECT_GT(hits, kTrees * kRays / 5);
}

TEST(RandomTrees, InGeneralPosition) { check_trees({}, 1, 100); }
TEST(RandomTrees, WithFlushFaces) { check_trees({.on_grid = true}, 1, 200); }
TEST(RandomTrees, WithFlushFacesAThousandthTheSize) { check_trees({.on_grid = true}, 1e-3, 300); }
TEST(RandomTrees, WithFlushFacesAHundredThousandTimesTheSize) { check_trees({.on_grid = true}, 1e5, 400); }
TEST(RandomTrees, WithSpinsInsideSpins) { check_trees({.spins = true}, 1, 500); }

TEST(RandomTrees, OfPolyhedra) { check_trees({.is_polyhedral = true}, 1, 600); }
TEST(RandomTrees, OfPolyhedraWithFlushFacesAtEverySize) {
  for (const double scale : {1e-3, 1.0, 1e5}) check_trees({.on_grid = true, .is_polyhedral = true}, scale, 700);
}

TEST(RandomTrees, OfPolyhedraByTheFaceClipper) {
  for (const bool on_grid : {false, true})
    check_trees({.on_grid = on_grid, .is_polyhedral = true, .is_clipped = true}, 1, 800);
}

TEST(RandomTrees, AmongMeshesByThePortableCodeForEachKindOfDevice) {
  Dice dice(6);
  std::vector<NodePtr> objects;
  for (int i = 0; i < 12; ++i) {
    const auto placed = glm::scale(glm::translate(kIdentity, dice.point(1.5)) * dice.rotation(), glm::dvec3(0.3));
    objects.push_back(make_node({.shape = mesh_of(cube_corners(9)), .transform = placed}));
    objects.push_back(
        make_node({.shape = CsgOp::unite,
                   .children = {random_tree(dice, {}, 1)},
                   .transform = glm::scale(glm::translate(kIdentity, dice.point(1.5)), glm::dvec3(0.3))}));
  }
  for (const char* options : {"-DINLINE_PTX=0 -DLOCKSTEP=0", "-DINLINE_PTX=0 -DLOCKSTEP=1"}) {
    EXPECT_GT(
        expect_reference_hits(scene_around(objects, 1), random_rays(dice, 1, 1000), 1, 0, {.build_options = options}),
        200)
        << options;
  }
}

TEST(RandomTrees, TopLevelBvhFollowsSpinningObjects) {
  Dice dice(7);
  std::vector<NodePtr> objects;
  for (int i = 0; i < 150; ++i) {
    const auto placed = glm::scale(glm::translate(kIdentity, dice.point(1.5)), glm::dvec3(0.12));
    Node object{.shape = Box{{-0.5, -1, -1.5}, {0.5, 1, 1.5}}, .transform = placed};
    if (i % 3 != 0) object.spin = {dice.direction(), dice.between(-90, 90)};
    objects.push_back(make_node(object));
  }
  const auto scene =
      scene_around({make_node({.children = objects, .spin = Spin{{0, 0, 1}, 45}}), objects[0], objects[1]}, 1);
  for (const double time : {0.0, 1.7, -31.0})
    EXPECT_GT(expect_reference_hits(scene, random_rays(dice, 1, 600), 1, time), 100);
}

TEST(RandomTrees, ManySurfacesMeetingInOneLine) {
  Node fan{.shape = CsgOp::unite};
  for (int i = 0; i < 40; ++i) {
    const auto turned = glm::rotate(kIdentity, glm::radians(9.0 * i), {0, 0, 1});
    fan.children.push_back(make_node({.shape = Box{{0, 0, -1}, {1.5, 0.05, 1}}, .transform = turned}));
  }
  Dice dice(8);
  EXPECT_GT(expect_reference_hits(scene_around({make_node(fan)}, 1), random_rays(dice, 1, 2000), 1), 1000);
}

}  // namespace
}  // namespace kerf::test
