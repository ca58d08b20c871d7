// Meshes and faceted primitives in booleans and under sections.
#include <fmt/format.h>

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "compile/compiled_scene.hpp"
#include "scene/section.hpp"
#include "support/scratch.hpp"
#include "support/shapes.hpp"

namespace kerf::test {
namespace {

NodePtr combine(CsgOp op, std::vector<NodePtr> children) {
  return make_node({.shape = op, .children = std::move(children)});
}

NodePtr moved(Node::Shape shape, const glm::dvec3& to, std::optional<MaterialId> material = {}) {
  return make_node({.shape = std::move(shape), .transform = glm::translate(glm::dmat4(1), to), .material = material});
}

/// Looks down on the square of this side around a point.
Picture guides_from_above(const Scene& scene, const glm::dvec3& center, double side,
                          const std::optional<Section>& section = {}) {
  auto seen = scene;
  seen.camera =
      Camera{.eye = center + 9.0 * kZ, .target = center, .up = kY, .fov = fov_showing(side, 9), .orthographic = true};
  return render(seen, {.size = {24, 24}, .samples = 1, .guides = true, .section = section});
}

/// The largest distance of a pixel from `expected(x, y)`, with both from -1 to 1.
double worst_error(const std::vector<float>& values, const std::function<glm::dvec3(double, double)>& expected) {
  double worst = 0;
  for (size_t i = 0; i < values.size() / 3; ++i) {
    const auto at = (glm::dvec2(i % 24, i / 24) + 0.5) / 12.0 - 1.0;
    worst = std::max(worst, glm::distance(glm::dvec3(glm::make_vec3(&values[3 * i])), expected(at.x, -at.y)));
  }
  return worst;
}

TEST(Boundary, NoRayLeaksWhereOperandsCross) {
  // The facets of both are symmetric, so rays in these planes pass through edges, corners and seams.
  const auto solid =
      combine(CsgOp::subtract,
              {combine(CsgOp::unite, {moved(mesh_of(cube_corners(3)), {0, 0, 0}), moved(Sphere{1.3, 16}, {0, 0, 0})}),
               moved(Cone{0.6, 0.6, -2, 2, {12}}, {1, 1, 0})});
  const auto scene = scene_with({solid});
  const auto compiled = compile_scene(scene);
  EXPECT_TRUE(compiled.cells.empty());
  Dice dice(1);
  std::vector<Ray> rays;
  for (size_t i = 0; i < compiled.triangles.size(); ++i) {
    const auto& corners = compiled.triangles[i].corners;
    for (int k = 0; k < 30; ++k) {
      const auto from = dice.point(0.3);
      const double along = k < 3 ? 0 : dice.between(0, 1);
      rays.push_back(ray(from, glm::mix(glm::dvec3(corners[k % 3]), glm::dvec3(corners[(k + 1) % 3]), along) - from));
    }
  }
  EXPECT_GT(rays.size(), 5000);
  EXPECT_EQ(std::ranges::count(distances(scene, rays), kMiss), 0);
}

TEST(Boundary, ShellsThatOverlapAreTheirUnion) {
  auto corners = cube_corners();
  for (const auto& corner : cube_corners(2)) corners.push_back(corner + glm::vec3(1, 0.5, 0));
  const auto pair = moved(mesh_of(corners), {0, 0, 0});
  for (const int sides : {0, 8}) {
    const auto drilled = combine(CsgOp::subtract, {pair, moved(Cone{0.25, 0.25, -2, 2, {sides}}, {0.5, 0, 0})});
    expect_shots(
        scene_with({drilled}),
        {{{-0.5, 0.6, 0.1}, kX, 2.5}, {{0.5, 0, 0.1}, kX, 0.25}, {{0.1, 0.6, 5}, -kZ, 4}, {{0.5, 0, 5}, -kZ, kMiss}},
        1e-4);
  }
  auto sectioned = scene_with({pair});
  apply_section(sectioned, {kZ, 0.25});
  expect_shots(
      sectioned,
      {{{-0.5, 0.1, 5}, -kZ, 4.75}, {{0.5, 0.1, 5}, -kZ, 4.75}, {{1.5, 0.1, 5}, -kZ, 4.75}, {{9, 0.1, 0.1}, -kX, 7}},
      1e-4);
}

TEST(Boundary, OfFlushFacesTheLaterOneShowsWhateverTheyAreMadeOf) {
  const std::vector<Node::Shape> shapes{Box{glm::dvec3(-1), glm::dvec3(1)}, mesh_of(cube_corners(3)),
                                        Cone{1.5, 1.5, -1, 1, {7}}, Cone{1.5, 1.5, -1, 1}};
  // All pairs are in one scene, so that one program is compiled.
  Scene scene;
  scene.materials = {{}, {.color = {1, 0, 0}, .specular = 0}, {.color = {0, 1, 0}, .specular = 0}};
  const auto place_of = [](size_t pair) { return glm::dvec3(4 * (pair % 4), 4 * (pair / 4), 0); };
  for (size_t pair = 0; pair < 16; ++pair) {
    // As a rounding error would, this puts the first one's face a little in front.
    const auto first = moved(shapes[pair % 4], place_of(pair) + glm::dvec3(0.1, 0, 1e-7), 1);
    scene.root.children.push_back(
        combine(CsgOp::unite, {first, moved(shapes[pair / 4], place_of(pair) + 0.1 * kY, 2)}));
  }
  for (size_t pair = 0; pair < 16; ++pair) {
    const auto albedo = guides_from_above(scene, place_of(pair), 1.5).albedo;
    EXPECT_LT(worst_error(albedo, [](double, double) { return kY; }), 1e-3) << pair % 4 << " under " << pair / 4;
  }
}

TEST(Boundary, OfAColoredMeshAndAFlushCylinderTheLaterOneShows) {
  std::string obj;
  for (const auto& p : cube_corners()) obj += fmt::format("v {} {} {} 0 0 1\n", p.x, p.y, p.z);
  for (int i = 1; i < 36; i += 3) obj += fmt::format("f {} {} {}\n", i, i + 1, i + 2);
  write_scratch("blue.obj", obj);
  const std::string mesh = R"({"type": "file", "path": "blue.obj", "rotate": [0, 0, 10]})";
  const std::string cylinder = R"({"type": "cylinder", "radius": 0.9, "height": 2, "material": "red"})";
  const auto albedo_of = [](const std::string& first, const std::string& later, int side, const Viewpoint& viewpoint) {
    const auto scene = scene_of(fmt::format(R"({{"type": "union", "children": [{}, {}]}})", first, later),
                                R"("materials": {"red": {"color": [1, 0, 0]}},)");
    return render(*scene, {.size = {side, side}, .samples = 1, .viewpoint = viewpoint, .guides = true}).albedo;
  };
  const auto expect_color = [&](const std::string& first, const std::string& later, const glm::dvec3& color) {
    const auto albedo = albedo_of(first, later, 24, {{0.2, 0.3, 2}, {0, 0, 1}});
    EXPECT_LT(worst_error(albedo, [&](double, double) { return color; }), 0.3) << later;
  };
  expect_color(mesh, cylinder, kX);
  expect_color(cylinder, mesh, kZ);

  // Around the rim, a pixel is of one or the other, never of the mesh's material without its colors.
  const auto rim = albedo_of(mesh, cylinder, 64, {{0.7, 0.6, 1.2}, {0.64, 0.64, 1}});
  for (size_t green = 1; green < rim.size(); green += 3) ASSERT_LT(rim[green], 0.3) << green / 3;
}

TEST(Boundary, MeshKeepsItsTextureAndNormalsInABooleanAndUnderASection) {
  // The top is red for x < 0 and green beyond, and its normals lean outwards.
  save_picture({.size = {4, 1}, .pixels = {255, 0, 0, 255, 255, 0, 0, 255, 0, 255, 0, 255, 0, 255, 0, 255}},
               scratch() / "halves.png");
  write_scratch("block.mtl", "newmtl halves\nKd 1 1 1\nKs 0 0 0\nmap_Kd halves.png\n");
  std::string obj = "mtllib block.mtl\nusemtl halves\n";
  for (const auto& p : cube_corners())
    obj += fmt::format("v {0} {1} {2}\nvn {0} {1} {4}\nvt {3} 0.5\n", p.x, p.y, p.z, (p.x + 1) / 2, 4 * p.z);
  for (int i = 1; i < 36; i += 3) obj += fmt::format("f {0}/{0}/{0} {1}/{1}/{1} {2}/{2}/{2}\n", i, i + 1, i + 2);
  write_scratch("block.obj", obj);
  const auto expect_look = [](const std::string& objects, const std::optional<Section>& section) {
    SCOPED_TRACE(objects);
    const auto picture = guides_from_above(*scene_of(objects), {0, 0, 0}, 1, section);
    EXPECT_LT(worst_error(picture.normal, [](double x, double y) { return glm::normalize(glm::dvec3(x, y, 8)); }),
              0.02);
    // Between the centers of the two middle texels, they are interpolated.
    const auto albedo = [](double x, double) { return glm::mix(kX, kY, std::clamp(x + 0.5, 0.0, 1.0)); };
    EXPECT_LT(worst_error(picture.albedo, albedo), 0.12);
  };
  const std::string block = R"({"type": "file", "path": "block.obj"})";
  expect_look(block, PlaneSection{{1, 0, 0}, 0.75});
  for (const auto* cutter : {R"("type": "box", "size": 0.8)", R"("type": "sphere", "radius": 0.4)"}) {
    expect_look(
        fmt::format(R"({{"type": "difference", "children": [{}, {{{}, "translate": [0.95, 0, 1]}}]}})", block, cutter),
        {});
  }
}

TEST(Boundary, ManyOverlappingCuttersLeaveTheCornersThatTheyMiss) {
  Dice dice(2);
  std::vector operands{moved(Box{glm::dvec3(-2), glm::dvec3(2)}, {0, 0, 0})};
  const auto cube = mesh_of(cube_corners());
  for (int i = 0; i < 200; ++i) {
    const auto direction = dice.direction();
    operands.push_back(
        make_node({.shape = cube, .transform = glm::translate(glm::dmat4(1), direction) * dice.rotation()}));
  }
  // The cutters reach 1 + sqrt(3) at most, and hold the ball of radius 1.5.
  expect_shots(scene_with({combine(CsgOp::subtract, operands)}), {{{1.9, 1.9, 5}, -kZ, 3}, {{-1.9, 5, 1.9}, -kY, 3}},
               1e-4);
  std::vector<Ray> rays(200);
  std::ranges::generate(rays, [&] { return ray({0, 0, 0}, dice.direction()); });
  EXPECT_GT(std::ranges::min(distances(scene_with({combine(CsgOp::subtract, operands)}), rays)), 1.5);
}

}  // namespace
}  // namespace kerf::test
