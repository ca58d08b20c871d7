#include "kerf/cast.hpp"

#include <cmath>

#include "analysis/ray_sorter.hpp"
#include "device/cost_estimate.hpp"
#include "device/work_size.hpp"
#include "io/rays.hpp"
#include "render/device_scene.hpp"
#include "util/timing.hpp"

namespace kerf {
namespace {

constexpr LocalSize kDefaultLocalSize{64};
/// Rays per launch. Rays come in any order, so the time of one launch does not predict the next.
constexpr WorkSize kRaysPerLaunch{.per_cpu_thread = size_t{1} << 17, .per_gpu_lane = 1024};

std::vector<Ray> move_rays(std::span<const Ray> rays, const glm::dvec3& offset) {
  std::vector<Ray> moved(rays.begin(), rays.end());
  for (auto& ray : moved) {
    for (int axis = 0; axis < 3; ++axis) ray.origin.at(axis) = static_cast<float>(ray.origin.at(axis) + offset[axis]);
  }
  return moved;
}

}  // namespace

CastResult cast(const Scene& scene, std::span<const Ray> rays, const CastOptions& options) {
  validate(rays, "cast");
  if (options.repeats < 1) fail("the rays must be cast at least once, not {} times", options.repeats);
  if (!std::isfinite(options.time)) fail("time {}: expected a finite number of seconds", options.time);
  const Device device(options.device.choice);
  const Stopwatch stopwatch;
  const auto compiled = compile_scene(scene);
  CastResult result{.distances = std::vector<float>(rays.size()), .build_ms = stopwatch.milliseconds()};

  const auto moved = compiled.origin != glm::dvec3(0) ? move_rays(rays, -compiled.origin) : std::vector<Ray>();
  if (!moved.empty()) rays = moved;
  const DeviceScene geometry(device, compiled);
  result.geometry_bytes = geometry.geometry_bytes();
  const auto build = with_overrides(default_build(device.info()), device.info(), options.device);
  const Program program(device, build, "cast.cl", build_options(geometry_features(geometry.features())));
  const Buffer<Ray> device_rays(device, rays);
  const Buffer<float> distances(device, rays.size());
  std::optional<RaySorter> sorter;
  if (const auto grid = options.sorts ? sorting_grid(rays) : std::nullopt)
    sorter.emplace(device, build, *grid, rays.size());
  const Buffer<gpu::uint> order(device, sorter ? rays.size() : 0);
  auto transform_primitives = program.kernel("transform_primitives");
  auto kernel = program.kernel("cast");
  const size_t max_batch = kRaysPerLaunch.on(device.info());

  Queue queue(device, options.device.queue_order);
  Event last = geometry.move_to(options.time, transform_primitives, queue, {});
  std::vector<double> times;
  CostEstimate cost;
  for (int i = 0; i < options.repeats; ++i) {
    const auto sorting = sorter ? sorter->sort(device_rays, order, queue, last) : Events{};
    if (sorter) last = sorting.back();
    times.push_back(total_milliseconds(sorting));
    for (size_t first = 0, count = 0; first < rays.size(); first += count) {
      count = cost.count_within(kLaunchMilliseconds, max_batch, std::min(max_batch, rays.size() - first));
      kernel.with(geometry.geometry(), device_rays, static_cast<cl_uint>(first + count), order,
                  static_cast<cl_uint>(sorter.has_value()), distances);
      last = queue.run(kernel, {count, 1, first}, options.device.local_size.value_or(kernel.fitted(kDefaultLocalSize)),
                       {last});
      times.back() += last.milliseconds();
      cost.record(static_cast<double>(count), last.milliseconds());
    }
    queue.forget_launches();
  }
  queue.read(distances, std::span(result.distances), {last}).wait();
  if (const double time = median(times); time > 0)
    result.mrays_per_second = 1e-3 * static_cast<double>(rays.size()) / time;
  return result;
}

}  // namespace kerf
