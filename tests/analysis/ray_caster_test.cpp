#include <gmock/gmock.h>

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "support/scratch.hpp"
#include "support/shapes.hpp"

namespace kerf::test {
namespace {

RayCaster caster_of(std::vector<NodePtr> objects, const DeviceOptions& options = {}) {
  return RayCaster(std::make_shared<const Scene>(scene_with(std::move(objects))), options);
}

glm::dmat4 moved_to(const glm::dvec3& place) { return glm::translate(glm::dmat4(1), place); }

void expect_hit(const RayHit& hit, double distance, const glm::dvec3& normal) {
  EXPECT_NEAR(hit.distance, distance, 1e-4);
  EXPECT_LT(glm::distance(glm::dvec3(glm::make_vec3(hit.normal.data())), glm::normalize(normal)), 1e-4);
}

TEST(RayCaster, NormalPointsOutOfASolidFromEitherSide) {
  // The ellipsoid x^2 / 4 + y^2 + z^2 = 1, mirrored. Its gradient is (x / 4, y, z).
  auto caster = caster_of({make_node({.shape = Sphere{1}, .transform = glm::scale(glm::dmat4(1), {-2, 1, 1})})});
  expect_hit(caster.intersect(ray({1.2, 0, 5}, -kZ)), 4.2, {0.3, 0, 0.8});
  expect_hit(caster.intersect(ray({1.2, 0, 0}, -kZ)), 0.8, {0.3, 0, -0.8});
  const auto miss = caster.intersect(ray({3, 0, 5}, -kZ));
  EXPECT_FALSE(miss.found());
  EXPECT_EQ(miss.distance, kMiss);
}

TEST(RayCaster, NamesEachOfSeveralMeshesThatShareATransform) {
  const auto cube_at = [](float x, const char* name) {
    auto corners = cube_corners();
    for (auto& corner : corners) corner.x += x;
    return make_node({.shape = mesh_of(corners), .name = name});
  };
  auto caster = caster_of({cube_at(-3, "left"), cube_at(0, "middle"), cube_at(3, "right")});
  const std::vector rays{ray({3, 0, 5}, -kZ), ray({-3, 0, 0}, kY), ray({1.5, 0.5, 0}, -kX)};
  std::vector<RayHit> hits(rays.size());
  caster.intersect(rays, hits);
  expect_hit(hits[0], 4, kZ);
  expect_hit(hits[1], 1, kY);
  expect_hit(hits[2], 0.5, kX);
  EXPECT_EQ(caster.objects().at(hits[0].object).name, "right");
  EXPECT_EQ(caster.objects().at(hits[1].object).name, "left");
  EXPECT_EQ(caster.objects().at(hits[2].object).name, "middle");
}

TEST(RayCaster, WallOfAHoleFacesInwardsAndNamesItsCutter) {
  RayCaster caster(load_scene(write_scratch("hole.scad",
                                            "difference() {\n  cube(10, center = true);\n"
                                            "  cylinder(r = 2, h = 20, center = true, $fn = 4);\n}\n")));
  const auto outwards = ray({0, 0, 0}, {1, 1, 0});
  const auto hit = caster.intersect(outwards);
  expect_hit(hit, std::sqrt(2), {-1, -1, 0});
  const auto calls = caster.sources_of(outwards, hit);
  ASSERT_EQ(calls.size(), 2);
  EXPECT_EQ(calls[0].name, "cylinder");
  EXPECT_EQ(calls[0].span.line, 3);
  EXPECT_EQ(calls[1].name, "difference");
}

TEST(RayCaster, OcclusionCountsOnlyTheRaysInterval) {
  auto caster = caster_of({make_node({.shape = Sphere{1}})});
  const auto between = [&](float tmin, float tmax) { return caster.occluded({{0, 0, 5}, tmin, {0, 0, -1}, tmax}); };
  EXPECT_FALSE(between(0, 3.9F));
  EXPECT_TRUE(between(0, 4.1F));
  EXPECT_FALSE(between(4.1F, 5.9F));
  EXPECT_TRUE(between(4.1F, 6.1F));
  EXPECT_FALSE(between(6.1F, kMiss));
}

TEST(RayCaster, AnswersBatchesOfAnySizeInAnyOrder) {
  const glm::dvec3 center(5000, 0, 0);
  auto caster = caster_of({make_node({.shape = Sphere{1}, .transform = moved_to(center)})},
                          {.queue_order = QueueOrder::out_of_order});
  Dice dice(1);
  // The larger ones are sorted.
  for (const size_t count : {3, 140'000, 0, 70'000, 1000}) {
    std::vector<Ray> rays(count);
    for (auto& each : rays) each = ray(center + glm::dvec3(glm::dvec2(dice.point(1)), 2), -kZ);
    std::vector<RayHit> hits(count);
    std::vector<std::uint8_t> occluded(count, 2);
    caster.intersect(rays, hits);
    caster.occluded(rays, occluded);
    int wrong = 0;
    for (size_t i = 0; i < count; ++i) {
      const double room = 1 - std::pow(rays[i].origin[0] - center.x, 2) - std::pow(rays[i].origin[1], 2);
      if (std::abs(room) < 1e-3) continue;
      const bool is_right = room > 0 ? occluded[i] == 1 && std::abs(hits[i].distance + std::sqrt(room) - 2) < 1e-4
                                     : occluded[i] == 0 && !hits[i].found();
      wrong += is_right ? 0 : 1;
    }
    EXPECT_EQ(wrong, 0) << count;
  }
}

TEST(RayCaster, FollowsTheClockInBothKindsOfQuery) {
  auto caster = caster_of({make_node({.shape = Sphere{1}, .transform = moved_to({3, 0, 0}), .spin = Spin{kZ, 90}})});
  expect_hit(caster.intersect(ray({}, kX)), 2, -kX);
  caster.set_time(1);
  EXPECT_FALSE(caster.occluded(ray({}, kX)));
  expect_hit(caster.intersect(ray({}, kY)), 2, -kY);
}

TEST(RayCaster, RefusesBadInputAndGoesOn) {
  auto caster = caster_of({make_node({.shape = Sphere{1}})});
  const std::vector rays{ray({}, kX), ray({}, kY)};
  std::vector<RayHit> hits(1);
  EXPECT_THROW(caster.intersect(rays, hits), Error);
  EXPECT_THROW(caster.intersect(Ray{.direction = {0, 0, 2}}), Error);
  EXPECT_THROW(caster.set_time(NAN), Error);
  expect_hit(caster.intersect(rays[0]), 1, kX);
}

}  // namespace
}  // namespace kerf::test
