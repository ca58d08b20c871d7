#include "render/tracer.hpp"

#include <cmath>
#include <cstring>

namespace kerf {
namespace {

constexpr double kUntimedLaunchPixels = 65536;

}  // namespace

Tracer::Tracer(const Device& device, const CompiledScene& compiled, Tuning tuning, QueueOrder order,
               ProgramStore& programs)
    : device_(device),
      programs_(programs),
      tuning_(std::move(tuning)),
      scene_(device, compiled),
      features_(scene_.features()),
      rays_(device, 1),
      rays_reading_(device, rays_.bytes()),
      queue_(device, order) {}

size_t Tracer::set_scene(const CompiledScene& compiled) {
  const size_t sent = scene_.update(compiled);
  if ((scene_.features() & ~features_) != 0) kernels_.clear();
  features_ |= scene_.features();
  return sent;
}

void Tracer::set_tuning(const Tuning& tuning) {
  if (tuning.build != tuning_.build) kernels_.clear();
  tuning_ = tuning;
}

Tracer::Kernels& Tracer::kernels_for(const View& view) {
  if (is_ready_for(view)) return kernels_.at(variant_of(view));
  // It is kept when the size changes later, though another program might suit that.
  const auto spec = spec_for(view);
  Kernels kernels{programs_.get(spec)};
  if (view.keeps_guides()) kernels.trace_guides = kernels.program.kernel("trace_guides");
  if (traces_waves(spec)) kernels.wavefront.emplace(kernels.program);
  return kernels_.emplace(variant_of(view), std::move(kernels)).first->second;
}

Event Tracer::then(Event event) {
  if (event.exists()) latest_ = event;
  return event;
}

Event Tracer::begin(const View& view) {
  if (view.bounces != view_.bounces) forget_sample_times();
  view_ = view;
  const size_t pixels = size_t{1} * view.size.width * view.size.height;
  film_.sums.reserve(device_, pixels);
  film_.guides.reserve(device_, view.keeps_guides() ? film_.sums.size() : 1);
  film_.deferred_guides.reserve(device_, film_.guides.size());
  film_.traversal_samples.reserve(device_, view.counts_work() ? film_.sums.size() : 1);
  if (view.counts_lanes) queue_.clear(film_.traversal_samples);
  auto moved = then(scene_.move_to(view.time, kernels_for(view).transform_primitives, queue_, {latest_}));
  volumes_ = picker().volumes_at(view.camera.eye, axes_of(view.camera).forward);
  return moved;
}

void Tracer::set_band(RowRange band) {
  if (!tiles_.cover(view_.size, band)) tiles_ = {device_, view_.size, band};
}

int Tracer::parts_needed() const {
  const double pixels = 1.0 * tiles_.grid().width * tiles_.grid().height;
  const auto& cost = kernels_.at(variant_of(view_)).pixel_cost;
  return static_cast<int>(std::ceil(pixels / cost.work_within(kLaunchMilliseconds, kUntimedLaunchPixels)));
}

void Tracer::note_sample_time(double milliseconds) {
  kernels_for(view_).pixel_cost.record(static_cast<double>(tiles_.grid().width * tiles_.grid().height), milliseconds);
}

void Tracer::forget_sample_times() {
  for (auto& [variant, kernels] : kernels_) kernels.pixel_cost.forget();
}

Events Tracer::trace(int sample, std::uint32_t seed_offset, size_t part, size_t parts) {
  const size_t width = tiles_.grid().width;
  const size_t height = tiles_.grid().height;
  auto pass = trace_params(view_, scene_.origin(), sample);
  pass.seed += seed_offset;
  pass.low = {scene_.box().low, 0};
  pass.high = {scene_.box().high, 0};
  pass.volumes = volumes_;
  pass.ground = scene_.ground_instance();
  pass.simple_light_count = scene_.simple_light_count();
  pass.first_row = height / gpu::TILE_SIDE * part / parts * gpu::TILE_SIDE;
  pass.end_row = height / gpu::TILE_SIDE * (part + 1) / parts * gpu::TILE_SIDE;
  if (pass.first_row == pass.end_row) return {};

  auto& kernels = kernels_for(view_);
  Events launches;
  const auto for_each_pixel = [&](Kernel& kernel, const auto&... outputs) {
    kernel.with(scene_.arguments(view_.camera.eye.z), pass, outputs..., tiles_.arguments());
    launches.push_back(
        then(queue_.run(kernel, {width, pass.end_row - pass.first_row}, tuning_.local_size_for(kernel), {latest_})));
  };
  if (kernels.wavefront) {
    launches = wavefront_.trace({pass, scene_, view_.camera.eye.z, tiles_, film_}, *kernels.wavefront, tuning_, queue_,
                                latest_);
    then(launches.back());
  } else {
    for_each_pixel(kernels.trace, film_.sums, film_.guides, film_.deferred_guides, film_.traversal_samples);
  }
  if (kernels.trace_guides) for_each_pixel(*kernels.trace_guides, film_.guides, film_.deferred_guides);
  return launches;
}

Event Tracer::rank_tiles() {
  return then(queue_.run_one_group(tiles_.bind_ranking(kernels_for(view_).rank_tiles, rays_), {latest_}));
}

Events Tracer::copy_rows_from(Tracer& other, RowRange band) {
  const size_t width = view_.size.width;
  const size_t first = width * gpu::TILE_SIDE * band.first;
  const size_t count = width * std::min(gpu::TILE_SIDE * band.end, view_.size.height) - first;
  const size_t guide_count = view_.keeps_guides() ? count : 0;
  const size_t bytes = count * sizeof(glm::vec4) + guide_count * sizeof(gpu::Guides);
  if (!other.outgoing_ || other.outgoing_->bytes().size() < bytes) other.outgoing_.emplace(other.device_, bytes);
  const std::span sums(reinterpret_cast<glm::vec4*>(other.outgoing_->bytes().data()), count);
  const std::span guides(reinterpret_cast<gpu::Guides*>(sums.data() + count), guide_count);

  Events commands{other.then(other.queue_.read(other.film_.sums, sums, {other.latest_}, first)),
                  other.then(other.queue_.read(other.film_.guides, guides, {other.latest_}, first))};
  other.latest_.wait();
  commands.push_back(then(queue_.write(film_.sums, first, std::span<const glm::vec4>(sums), {latest_})));
  commands.push_back(then(queue_.write(film_.guides, first, std::span<const gpu::Guides>(guides), {latest_})));
  return commands;
}

float Tracer::distance_along(const glm::dvec3& origin, const glm::dvec3& direction) {
  return picker().distance_along(origin, direction, view_.camera.eye.z);
}

Event Tracer::read_rays(const Events& after) {
  const auto reading = rays_reading_.bytes();
  return queue_.read_rows(rays_.handle(), reading.size(), 1, reading.data(), reading.size(), after);
}

std::uint64_t Tracer::rays() const {
  std::uint64_t count = 0;
  std::memcpy(&count, rays_reading_.bytes().data(), sizeof count);
  return count;
}

void Tracer::discard() {
  queue_.finish();
  queue_.forget_launches();
  latest_ = {};
  tiles_ = {};
}

}  // namespace kerf
