// Shadow rays stop at any hit, and skip the convex object that they leave and the emitter that they aim at. Seeded
// random scenes check all that against a brute-force evaluator that skips nothing.
#include <glm/gtc/matrix_transform.hpp>

#include "compile/defaults.hpp"
#include "render/device_scene.hpp"
#include "support/kernels.hpp"
#include "support/pictures.hpp"
#include "support/reference.hpp"
#include "support/shapes.hpp"

namespace kerf::test {
namespace {

/// As `tests/kernels/shadow_rays.cl` writes it.
struct ShadowRay {
  glm::vec3 origin;
  float length;
  glm::vec3 direction;
  float is_blocked;
  gpu::uint left_instance, skipped_emitter, sought_emitter, unused;
};

Node any_object(Dice& dice, int kind) {
  const Box cube{glm::dvec3(-1), glm::dvec3(1)};
  const Node hollow{.shape = CsgOp::subtract,
                    .children = {make_node({.shape = cube}), make_node({.shape = Sphere{1.2}})}};
  Node object =
      std::array<Node, 6>{
          {{Sphere{1}}, {cube}, {Torus{1, 0.2}}, {Cone{1, 0.5, -1, 1, {7}}}, hollow, {mesh_of(cube_corners(2))}}}
          .at(kind);
  const auto moved = glm::translate(glm::dmat4(1), dice.point(2));
  const auto turned = moved * dice.rotation();
  object.transform = glm::scale(turned, 0.25 * glm::exp(dice.point(1.5)));
  return object;
}

/// One of each kind emits.
Scene overlapping_objects(Dice& dice) {
  Scene scene{.lights = {PointLight{dice.point(2), glm::vec3(0.5)}, Sun{dice.direction(), glm::vec3(0.2F)}}};
  for (int i = 0; i < 42; ++i) {
    auto object = any_object(dice, i % 6);
    object.material = scene.add_material({.specular = 0, .emission = glm::vec3(i < 6 ? (i < 2 ? 20 : 5) : 0)});
    scene.root.children.push_back(make_node(object));
  }
  return with_defaults(scene, 1);
}

/// Each object is known by its position.
const Node* object_of(const Scene& scene, const gpu::Instance& instance) {
  const auto& rows = instance.frame.rows;
  const glm::dvec3 origin(rows[0].w, rows[1].w, rows[2].w);
  return std::ranges::min(
             scene.root.children, {},
             [&](const NodePtr& object) { return glm::distance(glm::dvec3(object->transform[3]), origin); })
      .get();
}

/// Whether the evaluator gives the same verdict, for the ray or for one that differs from it by a hair.
bool evaluator_agrees(const Scene& scene, const CompiledScene& compiled, const ShadowRay& ray) {
  const auto is_blocked = [&](const glm::dvec3& shift, double extra_length) {
    const auto distance_to = [&](const Node& object) {
      return reference_distance(object, glm::dvec3(ray.origin) + shift, ray.direction);
    };
    const auto target = std::min(ray.skipped_emitter, ray.sought_emitter);
    const auto* const lamp = target == NO_INDEX ? nullptr : object_of(scene, compiled.instances.at(target));
    const double length =
        std::min({double{ray.length}, lamp != nullptr ? distance_to(*lamp) : kSceneExtent, kReferenceMiss});
    return std::ranges::any_of(scene.root.children, [&](const NodePtr& object) {
      return object.get() != lamp && distance_to(*object) < length + extra_length;
    });
  };
  constexpr double kHair = 3e-5;
  const std::array<glm::dvec3, 5> shifts{{{0, 0, 0}, {1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}}};
  return std::ranges::any_of(shifts, [&](const glm::dvec3& shift) {
    // A shifted ray starts a little way along, or it would start inside the surface that it leaves.
    const auto moved = shift == glm::dvec3(0) ? shift : kHair * (shift + 30.0 * glm::dvec3(ray.direction));
    return is_blocked(moved, ray.is_blocked != 0 ? kHair : -kHair) == (ray.is_blocked != 0);
  });
}

class ShadowRays : public testing::TestWithParam<bool> {};

TEST_P(ShadowRays, AreBlockedExactlyWhenBruteForceSaysSo) {
  constexpr size_t kRays = 1024;
  const Device device("");
  auto build = default_build(device.info());
  build.lockstep = GetParam();
  Queue queue(device, QueueOrder::in_order);
  std::vector<ShadowRay> all;
  for (unsigned seed = 0; seed < 12; ++seed) {
    Dice dice(seed);
    const auto scene = overlapping_objects(dice);
    const auto compiled = compile_scene(scene);
    const DeviceScene device_scene(device, compiled);
    std::vector<Ray> rays(kRays);
    for (auto& each : rays) each = {ray(dice.point(2), glm::dvec3(1)).origin, 0, ray(kX, dice.direction()).direction};
    const Buffer<Ray> device_rays(device, rays);
    const Buffer<ShadowRay> reports(device, kRays);
    const auto kernel = test_program(device, "shadow_rays.cl", device_scene.features(), build)
                            .kernel("cast_shadow_rays")
                            .with(device_scene.arguments(), device_rays, reports);
    std::vector<ShadowRay> found(kRays);
    queue.read(reports, std::span(found), {queue.run(kernel, {kRays}, {}, {})}).wait();
    std::erase_if(found, [](const ShadowRay& each) { return each.length == 0; });
    EXPECT_EQ(std::ranges::count_if(found, [&](const auto& each) { return !evaluator_agrees(scene, compiled, each); }),
              0)
        << "seed " << seed;
    all.insert(all.end(), found.begin(), found.end());
  }
  const auto count_with = [&](gpu::uint ShadowRay::*instance) {
    return std::ssize(all) - std::ranges::count(all, NO_INDEX, instance);
  };
  EXPECT_GT(count_with(&ShadowRay::skipped_emitter), 500);
  EXPECT_GT(count_with(&ShadowRay::sought_emitter), 500);
  EXPECT_EQ(count_with(&ShadowRay::left_instance) > 500, !build.lockstep);
  for (const float verdict : {0, 1}) EXPECT_GT(std::ranges::count(all, verdict, &ShadowRay::is_blocked), 500);
}

INSTANTIATE_TEST_SUITE_P(Light, ShadowRays, testing::Bool(),
                         [](const auto& each) { return each.param ? "lockstep" : "branching"; });

TEST(Light, NoneLeaksThroughSlabsBehindASkippedLamp) {
  const auto scene = load_scene(KERF_SOURCE_DIR "/tests/scenes/light_leak.json");
  EXPECT_THAT(render(*scene, {.size = {32, 32}, .samples = 16, .bounces = 1}).radiance, testing::Each(0));
}

}  // namespace
}  // namespace kerf::test
