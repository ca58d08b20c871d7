#include "analysis/ray_queries.hpp"

#include <cmath>

#include "device/cost_estimate.hpp"
#include "device/work_size.hpp"
#include "util/fail.hpp"

namespace kerf {
namespace {

constexpr LocalSize kDefaultLocalSize{64};
/// Rays per launch. Rays come in any order, so the time of one launch does not predict the next.
constexpr WorkSize kRaysPerLaunch{.per_cpu_thread = size_t{1} << 17, .per_gpu_lane = 1024};

}  // namespace

RayQueries::RayQueries(const Device& device, const CompiledScene& compiled, const DeviceOptions& options)
    : build_(with_overrides(default_build(device.info()), device.info(), options)),
      local_size_(options.local_size),
      scene_(device, compiled),
      order_(device, 0),
      queue_(device, options.queue_order) {}

void RayQueries::set_time(double seconds) {
  if (!std::isfinite(seconds)) fail("time {}: expected a finite number of seconds", seconds);
  pending_time_ = seconds;
}

RayQueries::Kernels& RayQueries::kernels_for(Kind kind) {
  if (!kernels_.contains(kind)) {
    const auto defines =
        fmt::format("{}-DANSWER={}", build_options(geometry_features(scene_.features())), static_cast<int>(kind));
    kernels_.emplace(kind, Kernels{Program({queue_.device(), build_, "cast.cl", defines})});
  }
  return kernels_.at(kind);
}

std::span<const Ray> RayQueries::move_to_origin(std::span<const Ray> rays) {
  if (scene_.origin() == glm::dvec3(0)) return rays;
  moved_rays_.assign(rays.begin(), rays.end());
  for (auto& ray : moved_rays_) {
    for (int axis = 0; axis < 3; ++axis)
      ray.origin.at(axis) = static_cast<float>(ray.origin.at(axis) - scene_.origin()[axis]);
  }
  return moved_rays_;
}

Events RayQueries::cast(Kernel& kernel, size_t count, bool is_sorted, const Event& after) {
  const size_t most = kRaysPerLaunch.on(queue_.device().info());
  Events launches;
  CostEstimate cost;
  for (size_t first = 0, size = 0; first < count; first += size) {
    if (first > 0) cost.record(static_cast<double>(size), launches.back().milliseconds());
    size = cost.count_within(kLaunchMilliseconds, most, std::min(most, count - first));
    kernel.with(scene_.geometry(), rays_, static_cast<cl_uint>(first + size), order_, static_cast<cl_uint>(is_sorted),
                answers_);
    launches.push_back(queue_.run(kernel, {size, 1, first}, local_size_.value_or(kernel.fitted(kDefaultLocalSize)),
                                  {first > 0 ? launches.back() : after}));
  }
  return launches;
}

double RayQueries::answer(Kind kind, std::span<const Ray> rays, std::span<std::byte> answers, bool sorts) try {
  auto& kernels = kernels_for(kind);
  if (rays.empty()) return 0;
  const auto& device = queue_.device();
  rays = move_to_origin(rays);
  const auto grid = sorts ? sorting_grid(rays) : std::nullopt;
  if (grid && !sorter_) sorter_.emplace(device, build_);
  if (grid) order_.reserve(device, rays.size());
  rays_.reserve(device, rays.size());
  answers_.reserve(device, answers.size());

  const auto moved = pending_time_ ? scene_.move_to(*pending_time_, kernels.transform_primitives, queue_, {}) : Event();
  pending_time_.reset();
  const auto written = queue_.write(rays_, 0, rays, {moved});
  const auto sorting = grid ? sorter_->sort(rays_, rays.size(), *grid, order_, queue_, written) : Events();
  const auto launches = cast(kernels.cast, rays.size(), grid.has_value(), grid ? sorting.back() : written);
  queue_.read(answers_, answers, {launches.back()}).wait();
  queue_.forget_launches();
  return total_milliseconds(sorting) + total_milliseconds(launches);
} catch (const Error&) {
  // Commands may still be using the caller's memory.
  queue_.finish();
  throw;
}

}  // namespace kerf
