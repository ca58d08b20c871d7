#include "kerf/render.hpp"

#include <algorithm>

#include "base/timing.hpp"
#include "render/look.hpp"
#include "render/renderer.hpp"
#include "render/staging.hpp"

namespace kerf {
namespace {

constexpr int kDefaultPathSamples = 256;
/// How often progress is worth reporting.
constexpr double kBatchMilliseconds = 50;

}  // namespace

Picture render(const Scene& scene, const RenderOptions& options) {
  const int samples = options.samples.value_or(options.mode == Mode::path ? kDefaultPathSamples : 1);
  if (samples < 1) fail("a picture needs at least one sample, not {}", samples);
  validate(options.look);
  const Scene stage = staged(scene, 1.0 * options.size.width / std::max(options.size.height, 1));
  const View view = view_of(stage, options);
  if (options.on_warning)
    std::for_each(stage.warnings.begin() + std::ssize(scene.warnings), stage.warnings.end(), options.on_warning);

  Renderer renderer(open_devices(options.device.choice), flatten(stage), options.device);
  const auto report = [&](const std::vector<Launch>& launches) {
    if (options.on_launch) std::ranges::for_each(launches, options.on_launch);
  };
  for (int done = 0, batch = 1; done < samples;) {
    const Stopwatch stopwatch;
    batch = std::min(batch, samples - done);
    report(renderer.accumulate(view, batch));
    done += batch;
    if (stopwatch.milliseconds() < kBatchMilliseconds) batch *= 2;
    if (options.on_progress) options.on_progress(done, samples);
  }

  const size_t pitch = size_t{4} * view.size.width;
  Picture picture{.size = view.size, .pixels = std::vector<std::uint8_t>(pitch * view.size.height)};
  report(renderer.draw(view, {0}, options.look, {std::as_writable_bytes(std::span(picture.pixels)).data(), pitch})
             ->launches);
  renderer.read_radiance(picture);
  if (options.guides) renderer.read_guides(picture);
  return picture;
}

}  // namespace kerf
