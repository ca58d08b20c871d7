#include "session/frame_scheduler.hpp"

#include <algorithm>
#include <utility>

namespace kerf::viewer {
namespace {

/// A preview's later samples only smooth its edges.
constexpr int kPreviewSamples = 16;
constexpr int kPathSamples = 4096;
/// A view that changed less long ago is still in motion: mouse events do not come with every frame.
constexpr double kSettlingMilliseconds = 200;

}  // namespace

void FrameScheduler::set_scene(std::shared_ptr<const BuiltScene> scene) {
  scene_ = std::move(scene);
  note_change();
}

void FrameScheduler::note_change() {
  since_change_.lap();
  changed_ = true;
  if (in_flight_ && may_stop_) in_flight_->stop.request_stop();
}

std::optional<FrameRequest> FrameScheduler::next_request(const Settings& settings) {
  FrameRequest next{.scene = scene_,
                    .view = settings.view,
                    .look = settings.look,
                    .device = settings.device,
                    .tuning_generation = settings.tuning_generation,
                    .kernel_generation = settings.kernel_generation,
                    .device_generation = settings.device_generation};
  const bool in_motion = std::exchange(changed_, false) || since_change_.milliseconds() < kSettlingMilliseconds;
  const bool keeps_up = settings.view.denoise && pacing_[Mode::path].keeps_up(settings.view.size);
  if (in_motion && settings.preview_in_motion && !keeps_up) next.view.mode = Mode::preview;
  const auto& pacing = pacing_[next.view.mode];
  if (in_motion && settings.adaptive_resolution) next.view.size = pacing.size_in_motion(settings.view.size);
  const bool reduced = next.view != settings.view;
  // Were frames in motion stopped too, none would ever be shown.
  may_stop_ = !in_motion && settings.adaptive_resolution;

  at_rest_ = false;
  if (!shown_ || next.scene != shown_->scene || next.view != shown_->view || next.device != shown_->device ||
      next.tuning_generation != shown_->tuning_generation || next.kernel_generation != shown_->kernel_generation ||
      next.device_generation != shown_->device_generation) {
    return next;
  }
  const int limit = sample_limit_.value_or(next.view.mode == Mode::path ? kPathSamples : kPreviewSamples);
  next.batch.samples = reduced ? 0 : std::clamp(limit - samples_, 0, pacing.samples_at_rest(next.view.size));
  if (next.batch.samples > 0 || next.look != shown_->look) return next;
  at_rest_ = !reduced;
  return std::nullopt;
}

void FrameScheduler::request(const Settings& settings) {
  if (std::exchange(latest_view_, settings.view) != settings.view) note_change();
  auto next = busy() ? std::nullopt : next_request(settings);
  if (!next) return;
  const std::stop_source stop;
  const auto slot = display_.acquire(next->view.size, settings.readback == Readback::texture);
  next->target = slot.target;
  next->batch.lists_launches = lists_launches_;
  next->batch.stop = stop.get_token();
  in_flight_ = {*next, slot, stop};

  thread_.draw(*next);
}

void FrameScheduler::receive(const FrameReady& frame, const Settings& settings) {
  const auto [request_made, slot, stop] = *std::exchange(in_flight_, std::nullopt);
  const auto& report = frame.report;
  const double interval = request_made.since_asked.milliseconds();
  shown_ = request_made;
  samples_ = report.samples;
  local_size_ = frame.local_size;
  if (report.new_samples > 0) shares_ = report.shares;
  ++frames_;
  pacing_[request_made.view.mode].record(slot.size, report);
  request(settings);

  const Stopwatch upload;
  display_.show(slot, frame.pinned ? frame.pinned->bytes() : std::span<std::byte>());
  if (report.new_samples == 0) return;
  unpresented_ = {.transform_primitives = report.transform_primitives,
                  .trace = report.trace,
                  .denoise = report.denoise,
                  .post_process = report.post_process,
                  .kernels = report.kernels(),
                  .readback = report.readback,
                  .host = frame.host_ms,
                  .blit = upload.milliseconds(),
                  .interval = interval,
                  .rays = static_cast<double>(report.rays),
                  .samples = static_cast<double>(report.new_samples)};
}

void FrameScheduler::abandon() {
  display_.discard(in_flight_->slot);
  in_flight_.reset();
  samples_ = 0;
}

void FrameScheduler::presented(double milliseconds) {
  if (!unpresented_) return;
  unpresented_->blit += milliseconds;
  history_.add(*std::exchange(unpresented_, std::nullopt));
}

}  // namespace kerf::viewer
