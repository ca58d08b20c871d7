#include "analysis/ray_sorter.hpp"

#include <gmock/gmock.h>

#include <glm/gtc/type_ptr.hpp>
#include <numeric>

#include "support/shapes.hpp"

namespace kerf::test {
namespace {

constexpr int kSortedRays = 70'001;

std::vector<Ray> rays_of(const auto& make) {
  std::vector<Ray> rays(kSortedRays);
  for (int i = 0; i < kSortedRays; ++i) rays[i] = make(i);
  return rays;
}

std::vector<Ray> scattered_rays(double reach, const glm::dvec3& center = {}) {
  Dice dice(1);
  return rays_of([&](int) {
    const auto origin = center + reach * dice.point(1);
    return ray(origin, dice.direction());
  });
}

std::vector<gpu::uint> sorted_order(const std::vector<Ray>& rays) {
  const Device device(DeviceOptions().choice);
  Queue queue(device, QueueOrder::in_order);
  const Buffer<Ray> device_rays(device, rays);
  const Buffer<gpu::uint> device_order(device, rays.size());
  RaySorter sorter(device, default_build(device.info()));
  const auto grid = sorting_grid(rays).value();
  // The second time, the buckets are no longer empty.
  sorter.sort(device_rays, rays.size(), grid, device_order, queue, {});
  std::vector<gpu::uint> order(rays.size());
  queue.read(device_order, std::span(order), sorter.sort(device_rays, rays.size(), grid, device_order, queue, {}))
      .wait();
  return order;
}

double mean_step(const std::vector<Ray>& rays, const std::vector<gpu::uint>& order, std::array<float, 3> Ray::*field) {
  const auto at = [&](size_t i) { return glm::make_vec3((rays[order[i]].*field).data()); };
  double sum = 0;
  for (size_t i = 1; i < order.size(); ++i) sum += glm::distance(at(i - 1), at(i));
  return sum / static_cast<double>(order.size());
}

TEST(RaySorting, OrdersEveryRayOnceWithNeighborsTogether) {
  const auto rays = scattered_rays(1);
  auto order = sorted_order(rays);
  // Two random points of this cube are 1.32 apart on average.
  EXPECT_LT(mean_step(rays, order, &Ray::origin), 0.2);
  std::vector<gpu::uint> all(rays.size());
  std::iota(all.begin(), all.end(), 0);
  std::ranges::sort(order);
  EXPECT_TRUE(order == all);
}

TEST(RaySorting, OrdersRaysFromOnePointByDirection) {
  for (const auto& origin : {glm::dvec3(0), glm::dvec3(300, -20, 5)}) {
    const auto rays = scattered_rays(0, origin);
    // Two random unit vectors are 4/3 apart on average.
    EXPECT_LT(mean_step(rays, sorted_order(rays), &Ray::direction), 0.2);
  }
}

TEST(RaySorting, LeavesCoherentOrFewRaysAsTheyAre) {
  const auto pixel = [](int i) { return glm::dvec3(glm::ivec3(i % 256 - 128, i / 256 - 128, 300)); };
  EXPECT_FALSE(sorting_grid(rays_of([&](int i) { return ray({1, 2, 3}, pixel(i)); })));
  EXPECT_FALSE(sorting_grid(rays_of([&](int i) { return ray(pixel(i), kZ); })));
  EXPECT_FALSE(sorting_grid(rays_of([&](int) { return ray(kX, kZ); })));
  EXPECT_FALSE(sorting_grid(std::span<const Ray>(scattered_rays(1)).first(1000)));
}

TEST(RaySorting, HitsStayInTheOrderOfTheirRays) {
  auto rays = scattered_rays(0.5);
  // It lies far outside the grid, which is made from a sample.
  rays[2] = ray({0, 0, -100}, kZ);
  ASSERT_TRUE(sorting_grid(rays));
  const auto found = cast(scene_with({make_node({.shape = Sphere{1}})}), rays, {.repeats = 2}).distances;
  int wrong = 0;
  for (size_t i = 0; i < rays.size(); ++i) {
    const glm::dvec3 origin = glm::make_vec3(rays[i].origin.data());
    const double along = glm::dot(origin, glm::dvec3(glm::make_vec3(rays[i].direction.data())));
    const double expected = i == 2 ? 99 : std::sqrt(1 - glm::dot(origin, origin) + along * along) - along;
    wrong += std::abs(found[i] - expected) < 1e-3 ? 0 : 1;
  }
  EXPECT_EQ(wrong, 0);
}

}  // namespace
}  // namespace kerf::test
