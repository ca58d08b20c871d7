#include "render/wavefront.hpp"

#include <algorithm>

#include "device/work_size.hpp"

namespace kerf {
namespace {

constexpr size_t kTilePixels = size_t{gpu::TILE_SIDE} * gpu::TILE_SIDE;
/// Every wave ends with a few long rays on an idle device, so a batch is large. A path takes 232 bytes.
constexpr WorkSize kPathsPerBatch{.per_cpu_thread = size_t{1} << 13, .per_gpu_lane = 256};
/// Somewhat more work-items than a device can hold at once.
constexpr WorkSize kResidentItems{.per_cpu_thread = 256, .per_gpu_lane = 8};
/// Of the kernels that do not traverse. A work-group of `shade` keeps its rays together in the next queue.
constexpr LocalSize kStreamingGroup{128};

/// Outdoors few paths outlast two bounces, but glass and lamps in a room keep them going.
bool has_long_paths(Features features) {
  return has_feature(features, "HAS_GLASS") || has_feature(features, "HAS_EMITTERS");
}

/// The bounces that are traced as waves. This depends on no timing, so that the same kernels follow a path every time,
/// and round it the same way.
cl_uint last_wave(const gpu::TraceParams& pass, Features features) {
  constexpr cl_uint kOfShortPaths = 2;
  constexpr cl_uint kOfLongPaths = 9;
  // So few more waves cost less than `finish_paths` would.
  constexpr cl_uint kSpare = 2;
  static_assert(kOfLongPaths + kSpare < gpu::MAX_WAVES);
  const cl_uint depth = has_long_paths(features) ? kOfLongPaths : kOfShortPaths;
  return pass.bounces <= depth + kSpare ? pass.bounces : depth;
}

}  // namespace

Wavefront::Kernels::Kernels(const Program& program)
    : trace(program.kernel("trace")),
      shade(program.kernel("shade")),
      finish_paths(program.kernel("finish_paths")),
      add_samples(program.kernel("add_samples")) {}

bool Wavefront::supports(const View& view, Features features) {
  return view.mode == Mode::path && view.heat == Heat::none && !view.has_alpha() &&
         !has_feature(features, "HAS_TRANSPARENT_SHADOWS");
}

bool Wavefront::pays_off(Size size, Features features, const DeviceInfo& device) {
  const double pixels_per_lane = has_long_paths(features) ? 24 : 64;
  return 1.0 * size.width * size.height >= pixels_per_lane * device.lanes();
}

void Wavefront::reserve(const Device& device, size_t paths) {
  const auto grow = [&](auto&... buffers) { (buffers.reserve(device, paths), ...); };
  grow(paths_[0].rays, paths_[0].rest, paths_[1].rays, paths_[1].rest, hits_, shadow_rays_, shadows_, totals_);
  counts_.reserve(device, size_t{gpu::MAX_WAVES + 1} * gpu::COUNTS_PER_WAVE);
}

Events Wavefront::trace(const Sample& sample, Kernels& kernels, const Tuning& tuning, Queue& queue,
                        const Event& after) {
  const auto& device = queue.device();
  const size_t across = Tiles::count_along(static_cast<int>(sample.pass.width));
  const size_t first = across * sample.pass.first_row / gpu::TILE_SIDE;
  const size_t tiles = across * sample.pass.end_row / gpu::TILE_SIDE - first;
  const size_t most =
      std::clamp<size_t>(kPathsPerBatch.on(device.info()), kTilePixels, 1 << gpu::PATH_NUMBER_BITS) / kTilePixels;
  reserve(device, std::min(tiles, most) * kTilePixels);

  Events launches;
  const auto launch = [&](const Kernel& kernel, size_t items) {
    const bool streams = &kernel == &kernels.shade || &kernel == &kernels.add_samples;
    const auto local = streams ? kernel.fitted(kStreamingGroup) : tuning.local_size_for(kernel);
    launches.push_back(queue.run(kernel, {items}, local, {launches.empty() ? after : launches.back()}));
  };
  const size_t batches = (tiles + most - 1) / most;
  for (size_t i = 0; i < batches; ++i) {
    const size_t start = tiles * i / batches;
    const size_t size = (tiles * (i + 1) / batches - start) * kTilePixels;
    trace_batch(sample, kernels, first + start, size, std::min(2 * size, kResidentItems.on(device.info())), launch);
  }
  return launches;
}

void Wavefront::trace_batch(const Sample& sample, Kernels& kernels, cl_uint first_tile, cl_uint size, size_t resident,
                            const std::function<void(const Kernel&, size_t)>& launch) {
  const auto& [order, tile_stats] = sample.tiles.arguments();
  const auto wave = [&, &order = order](cl_uint depth) {
    return std::tuple_cat(sample.scene.arguments(sample.eye_height), std::tie(sample.pass, order),
                          std::tuple(first_tile, size, depth),
                          std::tie(counts_, totals_, sample.film.traversal_samples));
  };
  const auto trace = [&](cl_uint depth, bool only_shadows) {
    launch(kernels.trace.with(wave(depth), static_cast<cl_uint>(only_shadows), paths_.at(depth % 2).rays, hits_,
                              shadow_rays_, shadows_),
           depth == 0 ? size : resident);
  };
  const cl_uint last = last_wave(sample.pass, sample.scene.features());
  for (cl_uint depth = 0; depth <= last; ++depth) {
    const auto& now = paths_.at(depth % 2);
    const auto& next = paths_.at(1 - depth % 2);
    trace(depth, false);
    launch(kernels.shade.with(wave(depth), now.rays, now.rest, hits_, next.rays, next.rest, shadow_rays_, shadows_,
                              sample.film.guides, sample.film.deferred_guides),
           size);
  }
  if (last < sample.pass.bounces) {
    const auto& left = paths_.at(1 - last % 2);
    trace(last + 1, true);
    launch(kernels.finish_paths.with(wave(last + 1), left.rays, left.rest), size);
  }
  launch(kernels.add_samples.with(sample.pass, order, first_tile, size, totals_, sample.film.sums, tile_stats), size);
}

}  // namespace kerf
