#include "analysis/line_sampler.hpp"

#include <numbers>

#include "device/cost_estimate.hpp"
#include "device/work_size.hpp"

namespace kerf {
namespace {

constexpr LocalSize kLineGroup{64};
/// Bounds the memory for results.
constexpr size_t kMostItemsAtOnce = size_t{1} << 19;
constexpr WorkSize kFirstLaunch{.per_cpu_thread = 512, .per_gpu_lane = 4};

void add_item(const gpu::LineSums& sums, const gpu::LineBundle& bundle, BundleResult& result) {
  const double weight = bundle.center.w;
  result.moments += weight * glm::dvec4(sums.moments);
  result.area += weight * sums.area;
  result.thin_area += weight * sums.thin_area;
  result.overhang_area += weight * sums.overhang_area;
  result.rays += sums.rays;
  if (sums.least.w < std::min<double>(result.least.score, std::numeric_limits<float>::max()))
    result.least = {sums.least.w, sums.least, bundle.direction};
}

}  // namespace

void LineSampler::set_scene(const CompiledScene& compiled, const std::stop_token& stop) {
  scene_ ? void(scene_->update(compiled)) : void(scene_.emplace(device_, compiled));
  random_.seed();
  const Features needed = geometry_features(scene_->features());
  if (kernel_ && (needed & ~features_) == 0) return;
  const auto build = with_overrides(default_build(device_.info()), device_.info(), options_);
  kernel_ = Program::build_beside_frames({device_, build, "check.cl", build_options(features_ | needed)}, stop)
                .kernel("follow_lines");
  features_ |= needed;
}

glm::dvec3 LineSampler::random_direction() {
  const double z = 2 * random() - 1;
  const double angle = 2 * std::numbers::pi * random();
  return {std::sqrt(1 - z * z) * glm::dvec2(std::cos(angle), std::sin(angle)), z};
}

/// Over a rectangle around the region's outline, with a side along the region's longest axis.
gpu::LineBundle LineSampler::lay_out(const LineBundle& bundle, size_t lines) {
  const auto& [query, direction, region, unused] = bundle;
  const auto longest = glm::dmat3(1)[region.longest_axis()] + 1e-6 * random_direction();
  const auto u = glm::normalize(glm::cross(direction, longest));
  const auto v = glm::cross(direction, u);
  const auto width = [](const Bounds& box, const glm::dvec3& way) { return glm::dot(glm::abs(way), box.size()); };
  const double before =
      glm::dot(region.center() - query->extent.center(), direction) + 0.51 * width(query->extent, direction);
  const auto side = u * width(region, u);
  const auto step = v * width(region, v) / static_cast<double>(lines);
  const auto corner = region.center() - before * direction - (side + v * width(region, v)) / 2.0 + random() * step;
  // A clearance ends with the region, but a zoom must not lose sight of either solid.
  const double length = before + width(query->goal == gpu::GOAL_CLEARANCE ? query->region : query->extent, direction) +
                        glm::length(region.center() - query->region.center());
  return {.corner = {corner, 0},
          .side = {side, 0},
          .step = {step, 0},
          .direction = {direction, length},
          .center = {query->region.center(), glm::length(side) * glm::length(step)},
          .axis = {query->axis, 0},
          .limits = query->limits,
          .instances = query->instances,
          .goal = query->goal,
          .shift = static_cast<gpu::uint>(random_())};
}

std::vector<gpu::LineSums> LineSampler::launch(const std::vector<gpu::LineBundle>& bundles,
                                               const std::vector<std::uint32_t>& bundle_of_item,
                                               const std::stop_token& stop) {
  const Buffer<gpu::LineBundle> device_bundles(device_, bundles);
  const Buffer<std::uint32_t> device_indices(device_, bundle_of_item);
  std::vector<gpu::LineSums> sums(bundle_of_item.size());
  const Buffer<gpu::LineSums> device_sums(device_, sums.size());
  const size_t untimed = kFirstLaunch.on(device_.info());
  CostEstimate cost;
  for (size_t first = 0, count = 0; first < sums.size(); first += count) {
    throw_if_stopped(stop);
    count = cost.count_within(kLaunchMilliseconds, untimed, sums.size() - first);
    kernel_->with(scene_->geometry(), device_bundles, device_indices, static_cast<cl_uint>(first + count), device_sums);
    const auto size = options_.local_size.value_or(kernel_->fitted(kLineGroup));
    cost.record(static_cast<double>(count), queue_.run(*kernel_, {count, 1, first}, size, {}).milliseconds());
  }
  queue_.read(device_sums, std::span(sums), {}).wait();
  queue_.forget_launches();
  return sums;
}

std::vector<BundleResult> LineSampler::follow(std::span<const LineBundle> bundles, const std::stop_token& stop) {
  std::vector<BundleResult> results(bundles.size());
  for (size_t first = 0, end = 0; first < bundles.size(); first = end) {
    std::vector<gpu::LineBundle> laid_out;
    std::vector<std::uint32_t> bundle_of_item;
    for (; end < bundles.size() && bundle_of_item.size() < kMostItemsAtOnce; ++end) {
      const size_t items = std::max<size_t>(bundles[end].lines / gpu::LINES_PER_ITEM, 1);
      laid_out.emplace_back(lay_out(bundles[end], items * gpu::LINES_PER_ITEM)).first_item = next_index(bundle_of_item);
      bundle_of_item.insert(bundle_of_item.end(), items, end - first);
    }
    const auto sums = launch(laid_out, bundle_of_item, stop);
    for (size_t i = 0; i < sums.size(); ++i)
      add_item(sums[i], laid_out[bundle_of_item[i]], results[first + bundle_of_item[i]]);
  }
  return results;
}

}  // namespace kerf
