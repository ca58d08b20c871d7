#include "render/renderer.hpp"

#include <cstring>
#include <utility>

#include "device/source.hpp"
#include "render/look.hpp"

namespace kerf {
namespace {

/// What spills is the state of a path, outside the inner loops, and that costs less than having fewer paths in flight.
constexpr auto kRegisterCap = "-cl-nv-maxrregcount=72";

double total_milliseconds(const Events& events) {
  double total = 0;
  for (const auto& event : events) total += event.milliseconds();
  return total;
}

}  // namespace

Renderer::Renderer(const Device& device, const FlatScene& flat, QueueOrder order)
    : device_(device),
      scene_(device, flat),
      features_(scene_.features()),

      meter_(device, 1),
      meter_reading_(device, sizeof(gpu::Meter)),
      queue_(device, order) {}

void Renderer::set_scene(const FlatScene& flat) {
  scene_ = {device_, flat};
  samples_ = 0;
  if ((scene_.features() & ~features_) != 0) kernels_.clear();
  features_ |= scene_.features();
}

std::optional<FrameReport> Renderer::draw(const View& view, const Effort& effort, const Look& look,
                                          const PixelTarget& target) try {
  const auto moved = transform_primitives(view);
  const int earlier_samples = samples_;
  const auto traced = trace(effort, moved);
  if (effort.stop.stop_requested()) {
    discard();
    return std::nullopt;
  }
  const auto shown = post_process(look, traced);
  const auto read = read_back(target, shown);

  // In the order in which they end, so that asking for one's time overlaps the next.
  FrameReport report{.transform_primitives = moved.milliseconds(),
                     .trace = total_milliseconds(traced),
                     .post_process = total_milliseconds(shown),
                     .readback = total_milliseconds(read),
                     .new_samples = samples_ - earlier_samples,
                     .samples = samples_};
  gpu::Meter meter{};
  std::memcpy(&meter, meter_reading_.bytes().data(), sizeof meter);
  if (!traced.empty()) report.rays = meter.rays;
  return report;
} catch (const Error&) {
  discard();
  throw;
}

void Renderer::discard() {
  // What was enqueued must be over before the next frame, which names none of its events.
  queue_.finish();
  samples_ = 0;
  tiles_ = {};
}

void Renderer::accumulate(const View& view, int samples) {
  for (const auto& event : trace({samples}, transform_primitives(view))) event.wait();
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
  if (!tiles_.cover(view.size)) tiles_ = {device_, view.size};
  return scene_.move_to(view.time, kernels().transform_primitives, queue_, {});
}

Events Renderer::trace(const Effort& effort, const Event& after) {
  const auto [width, height] = tiles_.grid();
  const int earlier_samples = samples_;
  const size_t bands = std::min<size_t>(effort.bands, height);
  Events launches{after};
  // One sample a launch keeps each short, and makes the sum the same however the samples are batched.
  for (int i = 0; i < effort.samples || samples_ == 0; ++i, ++samples_) {
    auto pass = pass_of(view_, samples_, scene_.light_count());
    for (size_t band = 1; band <= bands && !effort.stop.stop_requested(); ++band) {
      pass.first_row = std::exchange(pass.end_row, height * band / bands);
      const auto& kernel =
          kernels().trace.with(scene_.geometry(view_.camera.eye.z), scene_.lighting(), pass, sums_, tiles_.arguments());
      launches.push_back(queue_.run(kernel, {width, pass.end_row - pass.first_row}, local_size_, {launches.back()}));
      if (bands > 1) launches.back().wait();
    }
  }
  if (samples_ == earlier_samples) return {};
  launches.push_back(queue_.run(tiles_.ranking(kernels().rank_tiles, meter_), {1}, one_group(), {launches.back()}));
  return {launches.begin() + 1, launches.end()};
}

Events Renderer::post_process(const Look& look, const Events& after) {
  validate(look);
  const auto development = development_of(look, view_.size, samples_);
  if (const auto weights = blur_weights(development.radius); weights.size() != blur_weights_.size()) {
    blur_weights_ = {device_, weights};
  }
  auto& k = kernels();
  k.meter_frame.with(sums_, development, meter_);
  k.blur_rows.with(sums_, development, blur_weights_, blurred_rows_);
  k.post_process.with(sums_, blurred_rows_, development, blur_weights_, meter_, pixels_);

  const auto metered = queue_.run(k.meter_frame, {1}, one_group(), after);
  const auto blurred = queue_.run(k.blur_rows, development.radius > 0 ? pixel_grid() : Grid{}, local_size_, after);
  return {metered, blurred, queue_.run(k.post_process, pixel_grid(), local_size_, {metered, blurred})};
}

Events Renderer::read_back(const PixelTarget& target, const Events& after) {
  const auto [width, height] = pixel_grid();
  const auto meter = meter_reading_.bytes();
  return {
      queue_.read_rows(meter_.handle(), meter.size(), 1, meter.data(), meter.size(), after),
      queue_.read_rows(pixels_.handle(), width * sizeof(std::uint32_t), height, target.pixels, target.pitch, after)};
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
                          fmt::format("{}-DPATH_MODE={:d} {}", build_options(features_), view_.mode == Mode::path,
                                      device_.is_nvidia() ? kRegisterCap : ""));
    kernels_.emplace(view_.mode, Kernels{program.kernel("transform_primitives"), program.kernel("trace"),
                                         program.kernel("rank_tiles"), program.kernel("meter_frame"),
                                         program.kernel("blur_rows"), program.kernel("post_process")});
  }
  return kernels_.at(view_.mode);
}

LocalSize Renderer::one_group() const {
  return {static_cast<int>(std::min<size_t>(256, device_.info().max_work_group_size))};
}

Grid Renderer::pixel_grid() const {
  return {static_cast<size_t>(view_.size.width), static_cast<size_t>(view_.size.height)};
}

}  // namespace kerf
