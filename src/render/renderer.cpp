#include "render/renderer.hpp"

#include <algorithm>

namespace kerf {
namespace {

void append(std::vector<float>& values, const glm::vec3& three) {
  values.insert(values.end(), {three.x, three.y, three.z});
}

}  // namespace

Renderer::Renderer(const std::vector<Device>& devices, const CompiledScene& compiled, const DeviceOptions& options,
                   std::shared_ptr<ProgramStore> programs)
    : programs_(std::move(programs)), tracers_(devices, compiled, options, *programs_) {}

size_t Renderer::set_scene(const CompiledScene& compiled, Change change) {
  size_t sent = 0;
  tracers_.for_each([&](Tracer& tracer) {
    sent += tracer.set_scene(compiled);
    if (change == Change::other) tracer.forget_sample_times();
  });
  restart();
  return sent;
}

void Renderer::set_tuning(const std::function<Tuning(const DeviceInfo&)>& tuning_of) {
  const auto before = without_traversal(tuning().build);
  tracers_.for_each([&](Tracer& tracer) {
    const auto chosen = tuning_of(tracer.device().info());
    if (chosen != tracer.tuning()) restart();
    tracer.set_tuning(chosen);
  });
  if (without_traversal(tuning().build) == before) return;
  denoiser_.reset();
  post_processor_.reset();
}

bool Renderer::is_ready_for(const View& view) const {
  return tracers_.is_ready_for(view) && post_processor_ && (denoiser_ || !view.is_denoised()) &&
         (!view.has_overlay() || (overlay_ && overlay_->supports(features())));
}

std::vector<Program> Renderer::prepare(const View& view) try {
  std::vector<ProgramSpec> specs;
  tracers_.for_each([&](const Tracer& tracer) {
    if (!tracer.is_ready_for(view)) specs.push_back(tracer.spec_for(view));
  });
  std::ranges::move(finishing_programs(device(), tuning().build, features(), view), std::back_inserter(specs));
  programs_->build_now(specs);
  tracers_.for_each([&](Tracer& tracer) { tracer.program_for(view); });
  if (!post_processor_) post_processor_.emplace(device(), programs_->get(post_program(device(), tuning().build)));
  if (view.has_overlay() && !(overlay_ && overlay_->supports(features()))) {
    overlay_.emplace(device(), programs_->get(overlay_program(device(), features())), features());
    is_overlay_painted_ = false;
  }
  std::vector programs{tracers_.primary().program_for(view), post_processor_->program()};
  if (!view.is_denoised()) return programs;
  if (!denoiser_) denoiser_.emplace(device(), programs_->get(denoising_program(device(), tuning().build)));
  programs.push_back(denoiser_->program());
  return programs;
} catch (const Error&) {
  rethrow_naming_tunings();
}

void Renderer::rethrow_naming_tunings() try { throw; } catch (const KernelRefused& refusal) {
  std::string message = refusal.what();
  tracers_.for_each([&](const Tracer& tracer) {
    if (const auto& file = tracer.tuning().stored_in; !file.empty())
      message += fmt::format("\nThe tuning stored in {} is in use: --untuned ignores it, and `kerf tune` replaces it",
                             file.string());
  });
  throw Error(message);
}

void Renderer::clear() {
  restart();
  queue().clear(tracers_.primary().film().sums);
  if (denoiser_) denoiser_->clear(queue());
  if (post_processor_) post_processor_->clear(queue());
}

void Renderer::restart() {
  view_ = {};
  samples_ = 0;
}

std::optional<FrameReport> Renderer::draw(const View& view, const SampleBatch& batch, const Look& look,
                                          const PixelTarget& target) try {
  const auto moved = transform_primitives(view);
  const int added = trace(batch);
  if (batch.stop.stop_requested()) {
    discard();
    return std::nullopt;
  }
  const Events traced{tracers_.primary().latest()};
  const auto cleaned = denoise(traced);
  const auto shown = post_process(look, cleaned.empty() ? traced : Events{cleaned.back()});
  const auto read = read_back(target, shown);

  // In order of completion, so that querying one event overlaps the next kernel.
  FrameReport report{{moved.milliseconds()}};
  report.new_samples = added;
  report.samples = samples_;
  if (added > 0) report.shares = tracers_.finish();
  for (const auto& fraction : report.shares) report.trace = std::max(report.trace, fraction.milliseconds);
  report.denoise = total_milliseconds(cleaned);
  report.post_process = total_milliseconds(shown);
  report.readback = total_milliseconds(read);
  report.rays = added > 0 ? tracers_.rays() : 0;
  if (!batch.lists_launches) tracers_.for_each([](Tracer& tracer) { tracer.queue().forget_launches(); });
  report.launches = take_launches();
  return report;
} catch (const Error&) {
  discard();
  rethrow_naming_tunings();
}

void Renderer::discard() {
  // The queue must drain before the next frame, which does not wait on these events.
  tracers_.discard();
  samples_ = 0;
}

std::vector<Launch> Renderer::take_launches() {
  std::vector<Launch> launches;
  tracers_.for_each(
      [&](Tracer& tracer) { std::ranges::move(tracer.queue().take_launches(), std::back_inserter(launches)); });
  return launches;
}

std::vector<Launch> Renderer::accumulate(const View& view, const SampleBatch& batch) try {
  transform_primitives(view);
  const int added = trace(batch);
  throw_if_stopped(batch.stop);
  if (added > 0) tracers_.finish();
  return take_launches();
} catch (const Error&) {
  discard();
  rethrow_naming_tunings();
}

Event Renderer::transform_primitives(const View& view) {
  if (view == view_ && samples_ > 0) return {};
  validate(view);
  if (!is_ready_for(view)) prepare(view);
  const bool reprojects = view.is_denoised() && view_.is_denoised() && view.environment == view_.environment &&
                          view.bounces == view_.bounces && view.seed == view_.seed;
  views_blended_ = reprojects ? views_blended_ + 1 : 0;
  if (denoiser_) denoiser_->begin_view(reprojects);
  view_ = view;
  samples_ = 0;
  is_overlay_painted_ = false;
  return tracers_.begin(view);
}

int Renderer::trace(SampleBatch batch) {
  if (samples_ == 0) batch.samples = std::max(batch.samples, 1);
  if (batch.samples > 0) tracers_.trace(samples_, views_blended_, batch);
  samples_ += batch.samples;
  return batch.samples;
}

Events Renderer::denoise(const Events& after) {
  if (!is_filtered()) return {};
  const gpu::DenoiseParams params{device_camera(view_, tracers_.primary().scene().origin()),
                                  static_cast<gpu::uint>(view_.size.width),
                                  static_cast<gpu::uint>(view_.size.height),
                                  static_cast<float>(samples_),
                                  Denoiser::strength_at(samples_),
                                  view_.has_alpha() ? 1U : 0U,
                                  Denoiser::noise_share(samples_, view_.size.width)};
  return denoiser_->run(params, tracers_.primary().film(), tracers_.primary().scene(), queue(), tuning(), after);
}

Events Renderer::post_process(const Look& look, const Events& after) {
  const auto& tracer = tracers_.primary();
  if (view_.has_overlay() && !std::exchange(is_overlay_painted_, true))
    overlay_->run(view_, tracer.scene(), queue(), after);
  return post_processor_->run({output_sums(), tracer.film().sums, view_.has_overlay() ? &overlay_->paint() : nullptr,
                               samples_, tracer.scene().is_studio()},
                              view_, look, queue(), tuning(), after);
}

Events Renderer::read_back(const PixelTarget& target, const Events& after) {
  return {tracers_.primary().read_rays(after),
          queue().read_rows(post_processor_->pixels().handle(), view_.size.width * sizeof(std::uint32_t),
                            view_.size.height, target.pixels, target.pitch, after)};
}

const Buffer<glm::vec4>& Renderer::output_sums() const {
  return is_filtered() ? denoiser_->result() : tracers_.primary().film().sums;
}

void Renderer::read_radiance(Picture& picture) {
  std::vector<glm::vec4> sums(pixel_count());
  queue().read(output_sums(), std::span(sums), {}).wait();
  queue().forget_launches();
  for (const auto& sum : sums) append(picture.radiance, sum / static_cast<float>(samples_));
  if (!view_.has_alpha()) return;
  queue().read(tracers_.primary().film().sums, std::span(sums), {}).wait();
  queue().forget_launches();
  for (const auto& sum : sums) picture.alpha.push_back(sum.w / static_cast<float>(samples_));
}

std::vector<gpu::TraversalSample> Renderer::read_traversal_samples() {
  std::vector<gpu::TraversalSample> samples(pixel_count());
  queue().read(tracers_.primary().film().traversal_samples, std::span(samples), {}).wait();
  queue().forget_launches();
  return samples;
}

float Renderer::read_exposure() {
  float exposure = 0;
  queue().read(post_processor_->exposure(), std::span(&exposure, 1), {}).wait();
  queue().forget_launches();
  return exposure;
}

size_t Renderer::max_pixels(const View& view) {
  constexpr size_t kColor = sizeof(glm::vec4);
  const size_t widest =
      view.keeps_guides() || view.has_overlay() || view.heat != Heat::none ? sizeof(gpu::Guides) : kColor;
  const size_t all =
      widest + kColor * (view.is_denoised() ? 10 : 2) + (view.has_overlay() ? sizeof(gpu::VisibleSurface) : 0);
  size_t most = std::numeric_limits<size_t>::max();
  tracers_.for_each([&](const Tracer& tracer) {
    // Leave memory for the desktop and the driver.
    const size_t room = (tracer.device().info().memory_bytes - tracer.scene().bytes()) / 2;
    most = std::min({most, room / all, tracer.device().largest_buffer_bytes() / widest});
  });
  return most;
}

void Renderer::read_guides(Picture& picture) {
  std::vector<gpu::Guides> sums(pixel_count());
  queue().read(tracers_.primary().film().guides, std::span(sums), {}).wait();
  queue().forget_launches();
  for (const auto& [albedo, normal, emission] : sums) {
    append(picture.albedo, albedo / static_cast<float>(samples_));
    append(picture.normal, normal / static_cast<float>(samples_));
    picture.depth.push_back(normal.w / std::max(albedo.w, 1.0F));
  }
}

}  // namespace kerf
