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

void append(std::vector<float>& values, const glm::vec3& three) {
  values.insert(values.end(), {three.x, three.y, three.z});
}

}  // namespace

Renderer::Renderer(const Device& device, const FlatScene& flat, QueueOrder order)
    : device_(device),
      scene_(device, flat),
      features_(scene_.features()),
      locator_(device),
      meter_(device, 1),
      meter_reading_(device, sizeof(gpu::Meter)),
      queue_(device, order) {}

void Renderer::set_scene(const FlatScene& flat) {
  scene_ = {device_, flat};
  samples_ = 0;
  view_ = {};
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
  const auto cleaned = denoise(traced);
  const auto shown = post_process(look, cleaned.empty() ? traced : Events{cleaned.back()});
  const auto read = read_back(target, shown);

  // In the order in which they end, so that asking for one's time overlaps the next.
  FrameReport report{.transform_primitives = moved.milliseconds(),
                     .trace = total_milliseconds(traced),
                     .denoise = total_milliseconds(cleaned),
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
  begin_view(view);
  auto moved = scene_.move_to(view.time, kernels().transform_primitives, queue_, {});
  interior_ = locator_.interior_at(view.camera.eye, axes_of(view.camera).forward, scene_, queue_, moved);
  return moved;
}

void Renderer::begin_view(const View& view) {
  const bool recalls = view.is_denoised() && view_.is_denoised() && view.environment == view_.environment &&
                       view.bounces == view_.bounces && view.seed == view_.seed;
  views_blended_ = recalls ? views_blended_ + 1 : 0;
  if (view.is_denoised() && !denoiser_) denoiser_.emplace(device_);
  if (denoiser_) denoiser_->begin_view(recalls);

  view_ = view;
  samples_ = 0;
  if (const size_t count = pixel_grid().width * pixel_grid().height; count > pixels_.size()) {
    film_.sums = {device_, count};
    blurred_rows_ = {device_, count};
    pixels_ = {device_, count};
  }
  if (const size_t count = view.keeps_guides() ? pixels_.size() : 1; count > film_.guides.size()) {
    film_.guides = {device_, count};
  }
  if (!tiles_.cover(view.size)) tiles_ = {device_, view.size};
}

Events Renderer::trace(const Effort& effort, const Event& after) {
  const auto [width, height] = tiles_.grid();
  const int earlier_samples = samples_;
  const size_t bands = std::min<size_t>(effort.bands, height);
  Events launches{after};
  // One sample a launch keeps each short, and makes the sum the same however the samples are batched.
  for (int i = 0; i < effort.samples || samples_ == 0; ++i, ++samples_) {
    auto pass = pass_of(view_, samples_);
    pass.seed += views_blended_;
    pass.interior = interior_;
    pass.lamp_count = scene_.lamp_count();
    for (size_t band = 1; band <= bands && !effort.stop.stop_requested(); ++band) {
      pass.first_row = std::exchange(pass.end_row, height * band / bands);
      const auto& kernel =
          kernels().trace.with(scene_.world(view_.camera.eye.z), pass, film_.sums, film_.guides, tiles_.arguments());
      launches.push_back(queue_.run(kernel, {width, pass.end_row - pass.first_row}, local_size_, {launches.back()}));
      if (bands > 1) launches.back().wait();
    }
  }
  if (samples_ == earlier_samples) return {};
  launches.push_back(queue_.run(tiles_.ranking(kernels().rank_tiles, meter_), {1}, one_group(), {launches.back()}));
  return {launches.begin() + 1, launches.end()};
}

Events Renderer::denoise(const Events& after) {
  if (!is_filtered()) return {};
  const gpu::Shot shot{device_camera(view_), static_cast<gpu::uint>(view_.size.width),
                       static_cast<gpu::uint>(view_.size.height), static_cast<float>(samples_),
                       Denoiser::strength_at(samples_)};
  return denoiser_->run(shot, film_, scene_, queue_, local_size_, after);
}

Events Renderer::post_process(const Look& look, const Events& after) {
  validate(look);
  const auto development = development_of(look, view_.size, samples_);
  if (const auto weights = blur_weights(development.radius); weights.size() != blur_weights_.size()) {
    blur_weights_ = {device_, weights};
  }
  auto& k = kernels();
  k.meter_frame.with(shown_sums(), development, meter_);
  k.blur_rows.with(shown_sums(), development, blur_weights_, blurred_rows_);
  k.post_process.with(shown_sums(), blurred_rows_, development, blur_weights_, meter_, pixels_);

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

void Renderer::read_radiance(Picture& picture) {
  std::vector<glm::vec4> sums(pixel_grid().width * pixel_grid().height);
  queue_.read(shown_sums(), std::span(sums), {}).wait();
  for (const auto& sum : sums) append(picture.radiance, sum / static_cast<float>(samples_));
}

void Renderer::read_guides(Picture& picture) {
  std::vector<gpu::Guides> sums(pixel_grid().width * pixel_grid().height);
  queue_.read(film_.guides, std::span(sums), {}).wait();
  for (const auto& [albedo, normal, emission] : sums) {
    append(picture.albedo, albedo / static_cast<float>(samples_));
    append(picture.normal, normal / static_cast<float>(samples_));
    picture.depth.push_back(normal.w / std::max(albedo.w, 1.0F));
  }
}

Renderer::Kernels& Renderer::kernels() {
  if (!kernels_.contains(view_.mode)) {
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
