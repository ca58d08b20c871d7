#include "render/renderer.hpp"

#include <cstring>

#include "device/source.hpp"
#include "render/look.hpp"

namespace kerf {
namespace {

constexpr int kMeterGroup = gpu::METER_SIDE * gpu::METER_SIDE;

double total_milliseconds(const Events& events) {
  double total = 0;
  for (const auto& event : events) total += event.milliseconds();
  return total;
}

}  // namespace

Renderer::Renderer(const Device& device, const FlatScene& flat, QueueOrder order)
    : device_(device),
      scene_(device, flat),
      ray_counters_(device, std::vector<std::uint32_t>(gpu::RAY_COUNTERS)),
      meter_(device, 1),
      meter_reading_(device, sizeof(gpu::Meter)),
      queue_(device, order) {}

FrameReport Renderer::draw(const View& view, int samples, const Look& look, const PixelTarget& target) try {
  const auto moved = transform_primitives(view);
  const auto traced = trace(samples, moved);
  const auto shown = post_process(look, traced);
  const auto read = read_back(target, shown);

  const double readback = total_milliseconds(read);
  gpu::Meter meter{};
  std::memcpy(&meter, meter_reading_.bytes().data(), sizeof meter);
  return {.transform_primitives = moved.milliseconds(),
          .trace = total_milliseconds(traced),
          .post_process = total_milliseconds(shown),
          .readback = readback,
          .rays = meter.rays_low | std::uint64_t{meter.rays_high} << 32,
          .new_samples = static_cast<int>(traced.size()),
          .samples = samples_};
} catch (const Error&) {
  // What was enqueued before the failure must be over before the next frame, which names none of its events.
  queue_.finish();
  samples_ = 0;
  throw;
}

void Renderer::accumulate(const View& view, int samples) {
  for (const auto& event : trace(samples, transform_primitives(view))) event.wait();
}

Event Renderer::transform_primitives(const View& view) {
  if (view == view_ && samples_ > 0) return {};
  validate(view);
  view_ = view;
  samples_ = 0;
  if (const size_t count = pixel_grid().width * pixel_grid().height; count > pixels_.size()) {
    sums_ = {device_, count};
    blurred_rows_ = {device_, count};
    pixels_ = {device_, count};
  }
  return scene_.move_to(view.time, kernels().transform_primitives, queue_, {});
}

Events Renderer::trace(int samples, const Event& after) {
  Events passes;
  // One launch a sample keeps each short, and makes the sum the same however the samples are batched.
  for (int i = 0; i < samples || samples_ == 0; ++i, ++samples_) {
    const auto& kernel = kernels().trace.with(scene_.geometry(), scene_.lighting(),
                                              pass_of(view_, samples_, scene_.light_count()), sums_, ray_counters_);
    passes.push_back(queue_.run(kernel, pixel_grid(), local_size_, {passes.empty() ? after : passes.back()}));
  }
  return passes;
}

Events Renderer::post_process(const Look& look, const Events& after) {
  validate(look);
  const auto development = development_of(look, view_.size, samples_);
  if (const auto weights = blur_weights(development.radius); weights.size() != blur_weights_.size()) {
    blur_weights_ = {device_, weights};
  }
  auto& k = kernels();
  k.meter_frame.with(sums_, development, ray_counters_, meter_);
  k.blur_rows.with(sums_, development, blur_weights_, blurred_rows_);
  k.post_process.with(sums_, blurred_rows_, development, blur_weights_, meter_, pixels_);

  const int group = static_cast<int>(std::min<size_t>(kMeterGroup, device_.info().max_work_group_size));
  const auto metered = queue_.run(k.meter_frame, {1}, {group}, after);
  const auto blurred = queue_.run(k.blur_rows, development.radius > 0 ? pixel_grid() : Grid{}, local_size_, after);
  return {metered, blurred, queue_.run(k.post_process, pixel_grid(), local_size_, {metered, blurred})};
}

Events Renderer::read_back(const PixelTarget& target, const Events& after) {
  const auto [width, height] = pixel_grid();
  const auto meter = meter_reading_.bytes();
  return {queue_.read_rows(pixels_.handle(), width * sizeof(std::uint32_t), height, target.pixels, target.pitch, after),
          queue_.read_rows(meter_.handle(), meter.size(), 1, meter.data(), meter.size(), after)};
}

std::vector<float> Renderer::radiance() {
  std::vector<glm::vec4> sums(pixel_grid().width * pixel_grid().height);
  queue_.read(sums_, std::span(sums), {}).wait();
  std::vector<float> means;
  means.reserve(3 * sums.size());
  for (const auto& sum : sums) means.insert(means.end(), {sum.r / sum.a, sum.g / sum.a, sum.b / sum.a});
  return means;
}

Renderer::Kernels& Renderer::kernels() {
  if (!is_ready_for(view_.mode)) {
    const Program program(device_, assemble_source("frame.cl"),
                          fmt::format("{} -DPATH_MODE={:d}", scene_.build_options(), view_.mode == Mode::path));
    kernels_.emplace(view_.mode, Kernels{program.kernel("transform_primitives"), program.kernel("trace"),
                                         program.kernel("meter_frame"), program.kernel("blur_rows"),
                                         program.kernel("post_process")});
  }
  return kernels_.at(view_.mode);
}

Grid Renderer::pixel_grid() const {
  return {static_cast<size_t>(view_.size.width), static_cast<size_t>(view_.size.height)};
}

}  // namespace kerf
