#include "render/still.hpp"

#include <algorithm>
#include <cmath>

#include "render/look.hpp"
#include "util/timing.hpp"

namespace kerf {
namespace {

constexpr int kDefaultPathSamples = 256;
constexpr int kDenoiserReach = 40;
/// An image that is rendered in strips is metered on a small version of the whole.
constexpr double kMeteredPixels = 512 * 512;
constexpr int kMeteredSamples = 16;

Picture render_whole(Renderer& renderer, const View& view, int samples, const RenderOptions& options) {
  const auto report = [&](const std::vector<Launch>& launches) {
    if (options.on_launch) std::ranges::for_each(launches, options.on_launch);
  };
  renderer.restart();
  CostEstimate cost;
  for (int done = 0; done < samples;) {
    const Stopwatch stopwatch;
    const int batch = cost.count_within(kLaunchMilliseconds, 1, samples - done);
    report(renderer.accumulate(view, {.samples = batch, .stop = options.stop}));
    cost.record(batch, stopwatch.milliseconds());
    done += batch;
    if (options.on_progress) options.on_progress(done, samples);
  }

  const size_t pitch = size_t{4} * view.size.width;
  Picture picture{.size = view.size, .pixels = std::vector<std::uint8_t>(pitch * view.size.height)};
  report(renderer.draw(view, {0}, options.look, {std::as_writable_bytes(std::span(picture.pixels)).data(), pitch})
             ->launches);
  renderer.read_radiance(picture);
  if (view.guides) renderer.read_guides(picture);
  return picture;
}

Look with_fixed_exposure(Renderer& renderer, View view, int samples, const RenderOptions& options, size_t max_pixels) {
  auto look = options.look;
  if (!look.auto_exposure || view.heat != Heat::none) return look;
  const double scale = std::sqrt(std::min<double>(kMeteredPixels, max_pixels) / view.size.width / view.size.height);
  for (int* side : {&view.size.width, &view.size.height}) *side = std::max(static_cast<int>(*side * scale), 1);
  render_whole(renderer, view, std::min(samples, kMeteredSamples), {.look = look, .stop = options.stop});
  look.auto_exposure = false;
  look.exposure = std::clamp(std::log2(renderer.read_exposure()), -64.0F, 64.0F);
  return look;
}

void append_rows(const Picture& strip, int first, int count, Picture& picture) {
  const auto append = [&](auto layer) {
    const auto row = std::ssize(strip.*layer) / strip.size.height;
    const auto start = (strip.*layer).begin() + first * row;
    (picture.*layer).reserve(row * picture.size.height);
    (picture.*layer).insert((picture.*layer).end(), start, start + count * row);
  };
  append(&Picture::pixels);
  for (const auto layer : {&Picture::radiance, &Picture::albedo, &Picture::normal, &Picture::depth, &Picture::alpha})
    append(layer);
}

/// Strips overlap by the radius of the denoiser and the unsharp mask, so no seam shows.
Picture render_in_strips(Renderer& renderer, const View& view, int samples, const RenderOptions& options,
                         size_t max_pixels) {
  const int height = view.size.height;
  const int margin = options.look.mask_size / 2 + (view.is_denoised() ? kDenoiserReach : view.edges ? 1 : 0);
  const int rows = static_cast<int>(max_pixels / view.size.width) - 2 * margin;
  if (rows < 1)
    fail("{} has no room left for a picture {} pixels wide", renderer.device().info().name, view.size.width);

  auto own = options;
  own.look = with_fixed_exposure(renderer, view, samples, options, max_pixels);
  Picture picture{.size = view.size};
  for (int top = 0; top < height; top += rows) {
    const int count = std::min(rows, height - top);
    auto strip = view;
    strip.rows_above = std::max(top - margin, 0);
    strip.rows_below = std::max(height - top - count - margin, 0);
    strip.size.height = height - strip.rows_above - strip.rows_below;
    strip.seed += static_cast<std::uint32_t>(top) << 16;
    own.on_progress = [&](int done, int /*total*/) {
      if (options.on_progress)
        options.on_progress(static_cast<int>((1.0 * top * samples + 1.0 * count * done) / height), samples);
    };
    append_rows(render_whole(renderer, strip, samples, own), top - strip.rows_above, count, picture);
  }
  return picture;
}

}  // namespace

Picture render_still(Renderer& renderer, const View& view, const RenderOptions& options,
                     std::optional<size_t> max_pixels) {
  const int samples = options.samples.value_or(view.mode == Mode::path ? kDefaultPathSamples : 1);
  if (samples < 1) fail("a picture needs at least one sample, not {}", samples);
  validate(view);
  validate(options.look);
  const size_t most = max_pixels.value_or(renderer.max_pixels(view));
  return size_t{1} * view.size.width * view.size.height <= most
             ? render_whole(renderer, view, samples, options)
             : render_in_strips(renderer, view, samples, options, most);
}

}  // namespace kerf
