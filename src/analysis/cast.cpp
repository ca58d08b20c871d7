#include "kerf/cast.hpp"

#include "analysis/ray_queries.hpp"
#include "io/rays.hpp"
#include "util/timing.hpp"

namespace kerf {

CastResult cast(const Scene& scene, std::span<const Ray> rays, const CastOptions& options) {
  validate(rays, "cast");
  if (options.repeats < 1) fail("the rays must be cast at least once, not {} times", options.repeats);
  const Device device(options.device.choice);
  const Stopwatch stopwatch;
  const auto compiled = compile_scene(scene);
  CastResult result{.distances = std::vector<float>(rays.size()), .build_ms = stopwatch.milliseconds()};

  RayQueries queries(device, compiled, options.device);
  queries.set_time(options.time);
  result.geometry_bytes = queries.geometry_bytes();
  std::vector<double> times(options.repeats);
  for (double& time : times) {
    time = queries.answer(RayQueries::Kind::distance, rays, std::as_writable_bytes(std::span(result.distances)),
                          options.sorts);
  }
  if (const double time = median(times); time > 0)
    result.mrays_per_second = 1e-3 * static_cast<double>(rays.size()) / time;
  return result;
}

}  // namespace kerf
