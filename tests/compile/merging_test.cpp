// Objects that share a transform, and are traced as one instance.
#include <glm/gtc/matrix_transform.hpp>

#include "compile/compiled_scene.hpp"
#include "support/reference.hpp"
#include "support/scratch.hpp"
#include "support/shapes.hpp"

namespace kerf::test {
namespace {

NodePtr cube_at(const glm::dvec3& center, double half, std::optional<MaterialId> material = {}) {
  auto corners = cube_corners(4);
  for (auto& corner : corners) corner = center + half * glm::dvec3(corner);
  return make_node({.shape = mesh_of(corners), .material = material});
}

TEST(MergedInstances, CopiesOfAModelShareOneTreeAndMatchTheReference) {
  Dice dice(1);
  Node model;
  for (int i = 0; i < 9; ++i) model.children.push_back(cube_at(dice.point(3), dice.between(0.1, 0.5)));
  std::vector<NodePtr> copies;
  for (int i = 0; i < 3; ++i) {
    model.transform = dice.rotation();
    copies.push_back(make_node(model));
  }
  const auto scene = scene_with(copies);
  const auto compiled = compile_scene(scene);
  ASSERT_EQ(compiled.instances.size(), 3 * 9 + 3);
  EXPECT_EQ(compiled.instances[27].root, compiled.instances[29].root);
  std::vector<Ray> rays;
  for (int i = 0; i < 3000; ++i) {
    const auto origin = dice.point(3);
    rays.push_back(ray(origin, dice.direction()));
  }
  EXPECT_GT(expect_reference_hits(scene, rays, 1), 200);
}

TEST(MergedInstances, EachMemberKeepsItsMaterial) {
  constexpr int kCubes = 7;
  auto scene = scene_with({});
  for (int i = 0; i < kCubes; ++i) {
    const auto material = scene.add_material({.color = glm::vec3(0.1 * (i + 1)), .specular = 0});
    scene.root.children.push_back(cube_at({2 * i - 6, 0, 0}, 0.9, material));
  }
  scene.camera = {.eye = {0, -20, 0}, .fov = fov_showing(2, 20), .orthographic = true};
  EXPECT_FALSE(compile_scene(scene).has_many_instances);
  const auto picture = render(scene, {.size = {9 * kCubes, 9}, .mode = Mode::path, .samples = 1, .guides = true});
  for (int i = 0; i < kCubes; ++i)
    EXPECT_NEAR(picture.albedo.at(size_t{3} * (4 * 9 * kCubes + 9 * i + 4)), 0.1 * (i + 1), 1e-3);
}

}  // namespace
}  // namespace kerf::test
