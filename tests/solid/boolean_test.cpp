// The exact booleans against counted voxels, closed forms, and the rays of the picture.
#include "solid/boolean.hpp"

#include <gmock/gmock.h>

#include <glm/gtc/matrix_transform.hpp>
#include <numbers>

#include "analysis/primitive_distance.hpp"
#include "modeling/meshing.hpp"
#include "scene/facets.hpp"
#include "scene/mesh_node.hpp"
#include "solid/junctions.hpp"
#include "solid/printable.hpp"
#include "solid/triangulation.hpp"
#include "support/scratch.hpp"
#include "support/shapes.hpp"
#include "util/files.hpp"

namespace kerf::test {
namespace {

constexpr int kVoxels = 6;

solid::PrintableMesh print(const NodePtr& tree, double sagitta = 0) {
  const auto mesh = modeling::mesh_solid({.shape = CsgOp::unite, .children = {tree}}, sagitta, {});
  return mesh.triangles.empty() ? solid::PrintableMesh() : solid::make_printable(mesh, glm::dvec3(0), {});
}

/// Whole numbers make most faces flush, and many edges pinched.
Box random_box(Dice& dice) {
  Box box{};
  for (int axis = 0; axis < 3; ++axis) {
    box.low[axis] = dice.below(kVoxels);
    box.high[axis] = box.low[axis] + 1 + dice.below(kVoxels - static_cast<int>(box.low[axis]));
  }
  return box;
}

NodePtr random_tree(Dice& dice, int depth, const std::function<NodePtr()>& leaf) {
  if (depth == 0) return leaf();
  Node node{.shape = std::array{CsgOp::unite, CsgOp::unite, CsgOp::subtract, CsgOp::subtract, CsgOp::intersect}.at(
                dice.below(5))};
  for (int i = node.is(CsgOp::intersect) ? 2 : 2 + dice.below(4); i > 0; --i)
    node.children.push_back(random_tree(dice, node.children.empty() ? depth - 1 : dice.below(depth), leaf));
  return make_node(std::move(node));
}

void expect_voxels(const NodePtr& tree, const glm::dmat4& placement) {
  const auto is_solid = [&](const glm::ivec3& voxel) {
    return contains(*tree, glm::dvec3(voxel) + glm::dvec3(0.51, 0.43, 0.57), 0);
  };
  double volume = 0;
  double area = 0;
  for (int i = 0; i < kVoxels * kVoxels * kVoxels; ++i) {
    const glm::ivec3 voxel(i % kVoxels, i / kVoxels % kVoxels, i / kVoxels / kVoxels);
    if (!is_solid(voxel)) continue;
    ++volume;
    for (int side = 0; side < 6; ++side)
      area += is_solid(voxel + glm::ivec3(glm::dmat3(side < 3 ? 1 : -1)[side % 3])) ? 0 : 1;
  }
  const auto mesh = print(make_node({.children = {tree}, .transform = placement}));
  EXPECT_NEAR(mesh.volume, volume, 1e-3);
  // A skin or a seam would show here.
  EXPECT_NEAR(solid::area_of(mesh.surface), area, 1e-3);
}

TEST(ExactBooleans, OfFlushBoxesHaveTheVolumeAndAreaOfTheirVoxels) {
  Dice dice(1);
  for (int round = 0; round < 400 && !HasFailure(); ++round) {
    SCOPED_TRACE(round);
    // Every third tree has its faces nearly flush instead.
    const double noise = round % 3 == 0 ? 1e-8 : 0;
    const auto tree = random_tree(
        dice, 3, [&] { return make_node({.shape = random_box(dice), .transform = translation(dice.point(noise))}); });
    expect_voxels(tree, round % 2 == 0 ? glm::dmat4(1) : dice.rotation());
  }
}

TEST(ExactBooleans, TakeMeshesThatPassThroughThemselves) {
  Dice dice(2);
  for (int round = 0; round < 150 && !HasFailure(); ++round) {
    SCOPED_TRACE(round);
    // The same boxes twice: as a union, and as shells of one mesh, which may share vertices, edges and whole faces.
    std::vector<NodePtr> unions;
    std::vector<NodePtr> meshes;
    for (int operand = 0; operand < 2; ++operand) {
      Node boxes{.shape = CsgOp::unite};
      Triangles shells;
      for (int i = 0; i < 4; ++i) {
        const bool repeats = i > 0 && dice.below(8) == 0;
        boxes.children.push_back(repeats ? boxes.children.back() : make_node({.shape = random_box(dice)}));
        std::ranges::copy(loft_of(boxes.children.back()->shape).surface(), std::back_inserter(shells));
      }
      unions.push_back(make_node(boxes));
      meshes.push_back(make_mesh_node(shells, {}));
    }
    const auto operation = std::array{CsgOp::unite, CsgOp::subtract, CsgOp::intersect}.at(round % 3);
    const auto turn = round % 2 == 0 ? glm::dmat4(1) : dice.rotation();
    const auto expected = print(make_node({.shape = operation, .children = unions}));
    const auto found = print(make_node({.shape = operation, .children = meshes, .transform = turn}));
    EXPECT_NEAR(found.volume, expected.volume, 1e-3);
    EXPECT_NEAR(solid::area_of(found.surface), solid::area_of(expected.surface), 1e-3);
  }
}

NodePtr random_faceted_shape(Dice& dice) {
  const double radius = dice.between(1, 3);
  const std::array<Node::Shape, 3> shapes{random_box(dice), Sphere{radius, 3 + dice.below(12)},
                                          Cone{radius, radius * dice.below(2), -2, 2, {3 + dice.below(12)}}};
  return make_node(
      {.shape = shapes.at(dice.below(3)),
       .transform = translation(glm::round(dice.point(2))) * (dice.below(2) == 0 ? glm::dmat4(1) : dice.rotation())});
}

TEST(ExactBooleans, ObeyInclusionAndExclusion) {
  Dice dice(3);
  for (int round = 0; round < 100; ++round) {
    const auto a = random_tree(dice, 2, [&] { return random_faceted_shape(dice); });
    const auto b = random_tree(dice, 1, [&] { return random_faceted_shape(dice); });
    const auto volume = [&](CsgOp operation) {
      return print(make_node({.shape = operation, .children = {a, b}})).volume;
    };
    EXPECT_NEAR(volume(CsgOp::unite) + volume(CsgOp::intersect), print(a).volume + print(b).volume, 1e-3) << round;
    EXPECT_NEAR(volume(CsgOp::subtract) + volume(CsgOp::intersect), print(a).volume, 1e-3) << round;
    EXPECT_EQ(print(make_node({.shape = CsgOp::subtract, .children = {a, a}})).surface.triangles.size(), 0) << round;
  }
}

TEST(ExactBooleans, GiveTheSolidThatTheFaceClipperGives) {
  Dice dice(4);
  // Side by side, so that one launch serves all.
  std::vector<NodePtr> trees;
  std::vector<NodePtr> meshes;
  std::vector<Ray> rays;
  for (int i = 0; i < 40; ++i) {
    const glm::dvec3 place = 25.0 * glm::dvec3(i % 4, i / 4 % 4, i / 16) - 40.0;
    const auto tree = random_tree(dice, 2, [&] { return random_faceted_shape(dice); });
    // The picture of a tree whose numbers have six digits is the clipper's.
    trees.push_back(make_node({.children = {tree}, .transform = translation(place), .rounded_to_six_digits = true}));
    meshes.push_back(make_node(
        {.children = {make_mesh_node(solid::corners_of(print(tree).surface), {})}, .transform = translation(place)}));
    for (int k = 0; k < 250; ++k) rays.push_back(ray(place + dice.point(4), dice.direction()));
  }
  const auto shown = distances(scene_with(trees), rays);
  const auto meshed = distances(scene_with(meshes), rays);
  int hits = 0;
  int differing = 0;
  for (size_t i = 0; i < rays.size(); ++i) {
    hits += shown[i] < kMiss ? 1 : 0;
    differing += shown[i] == meshed[i] || std::abs(shown[i] - meshed[i]) < 2e-3 ? 0 : 1;
  }
  EXPECT_GT(hits, 2000);
  // One that grazes an edge may.
  EXPECT_LE(differing, 2);
}

/// By the rules in docs/scenes.md.
MaterialId material_at(const Node& node, const glm::dvec3& point) {
  if (node.children.empty()) return node.material.value();
  if (!node.unites()) return material_at(*node.children[0], point);
  const auto last = std::find_if(node.children.rbegin(), node.children.rend(),
                                 [&](const NodePtr& child) { return contains(*child, point, 0); });
  return material_at(**last, point);
}

/// Calls `check` with the paint, the normal and some points of each triangle that is no sliver.
void for_points_on_faces(const NodePtr& tree, Dice& dice, const auto& check) {
  const auto [mesh, paints] =
      modeling::mesh_with_materials(crop_operands({.shape = CsgOp::unite, .children = {tree}}), {}).value();
  EXPECT_NEAR(solid::area_of(mesh), solid::area_of(print(tree).surface), 1e-3);
  for (size_t i = 0; i < paints.size(); ++i) {
    const auto& corners = mesh.triangles[i];
    const auto area = solid::area_vector(mesh.vertices, corners);
    for (int k = 0; k < 4 && glm::length(area) > 0.02; ++k) {
      const auto weights = dice.point(0.4) + 0.5;
      const auto point =
          glm::dmat3(mesh.vertices[corners.x], mesh.vertices[corners.y], mesh.vertices[corners.z]) * weights;
      check(paints[i], glm::normalize(area), point / (weights.x + weights.y + weights.z));
    }
  }
}

TEST(ExactBooleans, GiveEachFaceTheMaterialBehindIt) {
  Dice dice(7);
  int checked = 0;
  for (int round = 0; round < 300 && !HasFailure(); ++round) {
    const auto tree = random_tree(dice, 3, [&] {
      Node leaf = round % 2 == 0 ? Node{.shape = random_box(dice)} : *random_faceted_shape(dice);
      leaf.material = dice.below(4);
      return make_node(leaf);
    });
    for_points_on_faces(tree, dice, [&](const solid::Paint& paint, const glm::dvec3& normal, const glm::dvec3& point) {
      const auto behind = point - 1e-5 * normal;
      if (!contains(*tree, behind, 0)) return;
      ++checked;
      EXPECT_EQ(paint.x, modeling::label_of(material_at(*tree, behind))) << round;
    });
  }
  EXPECT_GT(checked, 20'000);
}

TEST(ExactBooleans, GiveEachCutFaceItsCutter) {
  Dice dice(8);
  // So many cutters through one point are evaluated in batches.
  for (const int count : {4, 60}) {
    Node block{.shape = CsgOp::subtract, .children = {make_node({.shape = Box{glm::dvec3(-5), glm::dvec3(5)}})}};
    for (int i = 0; i < count; ++i)
      block.children.push_back(
          make_node({.shape = Cone{0.5, 0.5, -9, 9, {8}}, .transform = dice.rotation(), .material = i}));
    int cut = 0;
    for_points_on_faces(
        make_node(block), dice, [&](const solid::Paint& paint, const glm::dvec3& normal, const glm::dvec3& point) {
          const auto cutter = std::find_if(block.children.begin() + 1, block.children.end(), [&](const NodePtr& each) {
            return contains(*each, point + 1e-6 * normal, 0);
          });
          cut += paint.y != 0 ? 1 : 0;
          EXPECT_EQ(paint.y, cutter == block.children.end() ? 0 : modeling::label_of(*(*cutter)->material));
        });
    EXPECT_GT(cut, 30 * count);
  }
}

TEST(ExactBooleans, HaveTheVolumeAndAreaThatManifoldFinds) {
  std::istringstream table(read_file(KERF_SOURCE_DIR "/tests/solid/manifold_trees.tsv"));
  int solids = 0;
  std::string model;
  for (double volume = 0, area = 0; table >> volume >> area && std::getline(table, model);) {
    SCOPED_TRACE(model);
    const auto mesh = print(load_scene(write_scratch("tree.scad", model))->root.children.at(0));
    solids += volume > 0 ? 1 : 0;
    EXPECT_NEAR(mesh.volume, volume, 1e-3);
    if (area < 0) continue;
    EXPECT_NEAR(solid::area_of(mesh.surface), area, 1e-3);
  }
  EXPECT_GT(solids, 50);
}

TEST(ExactBooleans, LeaveATriangleAsSmallAsTheToleranceAsItIs) {
  // Each corner is within the tolerance of the opposite side.
  solid::PolygonMesh mesh{{{0, 0, 0}, {1.1, 0, 0}, {0.5, 0.95, 0}}, {{.axis = 2, .edges = {{0, 1}, {1, 2}, {2, 0}}}}};
  solid::split_at_junctions(mesh, 1, {});
  EXPECT_EQ(mesh.polygons[0].edges.size(), 3);
}

TEST(ExactBooleans, FacetCurvedShapesWithinTheSagitta) {
  using std::numbers::pi;
  constexpr double kSagitta = 1e-3;
  const auto half = [](const Node::Shape& shape) {
    return make_node(
        {.shape = CsgOp::intersect, .children = {make_node({.shape = shape}), make_node({.shape = Plane{}})}});
  };
  for (const auto& [shape, volume, area] :
       std::vector<std::tuple<Node::Shape, double, double>>{{Sphere{2}, 16 * pi / 3, 8 * pi},
                                                            {Torus{3, 1}, 3 * pi * pi, 6 * pi * pi},
                                                            {Cone{2, 2, -1, 1}, 4 * pi, 4 * pi}}) {
    const auto mesh = print(half(shape), kSagitta);
    EXPECT_THAT(mesh.volume, testing::AllOf(testing::Lt(volume), testing::Gt(volume - kSagitta * area)));
    EXPECT_EQ(mesh.bodies, 1);
  }
}

TEST(ExactBooleans, CountBodiesButNotCavities) {
  const auto box = [](double low, double high) { return make_node({.shape = Box{glm::dvec3(low), glm::dvec3(high)}}); };
  const auto hollow = make_node({.shape = CsgOp::subtract, .children = {box(0, 5), box(1, 4)}});
  const auto mesh = print(make_node({.shape = CsgOp::unite, .children = {hollow, box(2, 3), box(5, 6)}}));
  EXPECT_EQ(mesh.bodies, 3);
  EXPECT_EQ(mesh.surface.triangles.size(), 48);
}

TEST(ExactBooleans, CanBeStopped) {
  std::stop_source stop;
  Dice dice(5);
  Node many{.shape = CsgOp::unite};
  for (int i = 0; i < 200; ++i) many.children.push_back(random_faceted_shape(dice));
  const solid::Monitor monitor{stop.get_token(), [&](double /*done*/) { stop.request_stop(); }};
  EXPECT_EQ(error_of([&] { modeling::mesh_solid(many, 0, monitor); }), "cancelled");
}

TEST(Printable, RefusesAnOpenMeshAndOneThatFloatsWouldRuin) {
  auto cube = solid::index_triangles(loft_of(Box{glm::dvec3(0), glm::dvec3(1.3)}).surface());
  EXPECT_THAT(error_of([&] { solid::make_printable(cube, glm::dvec3(5e6), {}); }),
              testing::HasSubstr("its volume would be"));
  cube.triangles.pop_back();
  EXPECT_EQ(error_of([&] { solid::make_printable(cube, glm::dvec3(0), {}); }), "the mesh is not closed");
}

TEST(Triangulation, CoversJustWhatAScribbleEnclosesByTheEvenOddRule) {
  Dice dice(6);
  for (int round = 0; round < 200; ++round) {
    Outline scribble;
    for (int i = 0; i < 14; ++i) scribble.emplace_back(round % 2 == 0 ? dice.point(3) : glm::round(dice.point(3)));
    const auto [vertices, triangles] = solid::triangulate_outlines({scribble}, {});
    for (int k = 0; k < 40; ++k) {
      const glm::dvec2 point = dice.point(3);
      int crossings = 0;
      for (size_t i = 0; i < scribble.size(); ++i) {
        const auto a = scribble[i] - point;
        const auto b = scribble[(i + 1) % scribble.size()] - point;
        crossings += (a.y > 0) != (b.y > 0) && (perp_dot(a, b) > 0) == (b.y > 0) ? 1 : 0;
      }
      const auto covers = [&, &corners = vertices](const glm::uvec3& t) {
        const auto is_left = [&](int i) {
          return perp_dot(glm::dvec2(corners[t[i]]) - point, glm::dvec2(corners[t[(i + 1) % 3]]) - point) > 0;
        };
        return is_left(0) && is_left(1) && is_left(2);
      };
      ASSERT_EQ(std::ranges::count_if(triangles, covers), crossings % 2) << round;
    }
  }
}

}  // namespace
}  // namespace kerf::test
