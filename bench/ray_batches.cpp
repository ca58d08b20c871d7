// Times `RayCaster` by the host's clock, from rays in host memory to answers there, for several sizes of batch. The
// rays start at random points within the scene's bounds, and go in random directions.
//
// usage: ray_batches FILE DEVICE
#include <fmt/core.h>

#include <glm/gtc/random.hpp>

#include "kerf/kerf.hpp"
#include "scene/scene.hpp"
#include "util/fail.hpp"
#include "util/timing.hpp"

namespace kerf {
namespace {

constexpr double kMillisecondsPerFigure = 300;
constexpr size_t kFewestCalls = 3;

std::vector<Ray> random_rays(const Bounds& bounds, size_t count) {
  std::vector<Ray> rays(count);
  for (auto& ray : rays) {
    const glm::vec3 origin = glm::linearRand(bounds.low, bounds.high);
    const auto direction = glm::sphericalRand(1.0F);
    ray = {.origin = {origin.x, origin.y, origin.z}, .direction = {direction.x, direction.y, direction.z}};
  }
  return rays;
}

double median_milliseconds(const auto& call) {
  call();
  std::vector<double> times;
  for (const Stopwatch all; times.size() < kFewestCalls || all.milliseconds() < kMillisecondsPerFigure;) {
    const Stopwatch stopwatch;
    call();
    times.push_back(stopwatch.milliseconds());
  }
  return median(times);
}

void time_batches(const std::shared_ptr<const Scene>& scene, const CastOptions& options) {
  RayCaster caster(scene, options.device);
  fmt::print("{:>9}{:>12}{:>12}{:>12}   ms a call\n", "rays", "intersect", "occluded", "cast");
  for (const size_t count : {1, 1000, 1'000'000}) {
    const auto rays = random_rays(finite_bounds(scene->root), count);
    std::vector<RayHit> hits(count);
    std::vector<std::uint8_t> occluded(count);
    CastResult once;
    fmt::print("{:9}{:12.3f}", count, median_milliseconds([&] { caster.intersect(rays, hits); }));
    fmt::print("{:12.3f}", median_milliseconds([&] { caster.occluded(rays, occluded); }));
    fmt::print("{:12.1f}\n", median_milliseconds([&] { once = cast(*scene, rays, options); }));
    size_t differing = 0;
    for (size_t i = 0; i < count; ++i) {
      const bool found = std::isfinite(once.distances[i]);
      differing += hits[i].found() != found || (occluded[i] != 0) != found ? 1 : 0;
    }
    // Each kernel rounds in its own way, which may decide a ray that grazes a surface.
    if (differing > count / 100'000) fail("the three queries disagree on {} rays", differing);
  }
}

}  // namespace
}  // namespace kerf

int main(int argc, char** argv) try {
  if (argc != 3) kerf::fail("usage: ray_batches FILE DEVICE");
  kerf::CastOptions options;
  options.device.choice = argv[2];
  kerf::time_batches(kerf::load_scene(argv[1]), options);
} catch (const std::exception& error) {
  std::fprintf(stderr, "ray_batches: %s\n", error.what());
  return 1;
}
