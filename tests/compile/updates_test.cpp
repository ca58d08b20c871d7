// A scene that is updated in place, against the same scene built afresh.
#include <glm/gtc/matrix_transform.hpp>

#include "compile/defaults.hpp"
#include "render/still.hpp"
#include "scene/tree.hpp"
#include "support/scratch.hpp"
#include "support/shapes.hpp"

namespace kerf::test {
namespace {

NodePtr random_object(Dice& dice, const std::vector<MeshPtr>& meshes) {
  const auto part = [&](Node::Shape shape, double reach) {
    Node node{.shape = std::move(shape),
              .transform = glm::translate(glm::dmat4(1), dice.point(reach)) * dice.rotation()};
    if (dice.below(2) == 0) node.material = dice.below(4);
    if (dice.below(4) == 0) node.spin = {dice.direction(), 50};
    return node;
  };
  const auto& mesh = meshes.at(dice.below(static_cast<int>(meshes.size())));
  if (dice.below(3) == 0) return make_node(part(mesh, 3));
  auto solid = part(CsgOp::subtract, 3);
  solid.children = {make_node(part(dice.below(2) == 0 ? Node::Shape(mesh) : Sphere{1.2}, 0.2))};
  for (int i = dice.below(4); i >= 0; --i) solid.children.push_back(make_node(part(Cone{0.4, 0.4, -2, 2}, 0.8)));
  return make_node(solid);
}

TEST(Updates, DrawWhatAFreshBuildDrawsAfterAnyEdits) {
  Dice dice(11);
  const std::vector meshes{mesh_of(cube_corners(1)), mesh_of(cube_corners(3)), mesh_of(cube_corners(9))};
  // These keep every version to one program.
  Scene scene =
      scene_with({make_node({.shape = meshes[0]}),
                  make_node({.shape = CsgOp::subtract,
                             .children = {make_node({.shape = meshes[0]}), make_node({.shape = Cone{2, 1, 0, 1}})}})});
  for (int i = 0; i < 3; ++i) scene.add_material({.color = 0.5 + dice.point(0.5)});
  scene.camera = {.eye = {0, -12, 4}};
  const RenderOptions options{.size = {48, 32}, .mode = Mode::preview, .time = 1};

  const auto devices = open_devices("");
  auto compiled = compile_scene(with_defaults(scene, 1));
  Renderer live(devices, compiled, {});
  auto& objects = scene.root.children;
  for (int step = 0; step < 40; ++step) {
    const auto some = objects.begin() + 2 + dice.below(static_cast<int>(objects.size()) - 1);
    const int edit = some == objects.end() ? 0 : dice.below(5);
    if (edit <= 1) objects.insert(some, random_object(dice, meshes));
    if (edit == 2) objects.erase(some);
    if (edit == 3) *some = remap_materials(*some, [](MaterialId id) { return id == 0 ? 0 : id % 3 + 1; });
    if (edit == 4)
      *some = make_node(
          {.shape = (*some)->shape, .children = (*some)->children, .transform = dice.rotation() * (*some)->transform});

    const auto ready = with_defaults(scene, 1);
    compiled = compile_scene(ready, &compiled);
    live.set_scene(compiled);
    Renderer fresh(devices, compile_scene(ready), {});
    const auto view = view_of(ready, options);
    ASSERT_TRUE(render_still(live, view, options).radiance == render_still(fresh, view, options).radiance) << step;
  }
}

}  // namespace
}  // namespace kerf::test
