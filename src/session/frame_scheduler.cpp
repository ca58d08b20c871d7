#include "session/frame_scheduler.hpp"

#include <algorithm>
#include <utility>

namespace kerf {
namespace {

/// A preview's later samples only smooth its edges.
constexpr int kPreviewSamples = 16;
constexpr int kPathSamples = 4096;
/// A view that changed within this time still counts as moving: mouse events do not arrive with every frame.
constexpr double kSettlingMilliseconds = 200;
constexpr double kSlowestMotionMilliseconds = 50;
/// A frame of a view at rest has as many samples as fit into one refresh of the screen.
constexpr double kRefreshMilliseconds = 14;
constexpr int kMaxSamplesPerFrame = 32;
/// With fewer, a path-traced picture has more noise or blotches than a preview has faults.
constexpr int kFirstDenoisedSamples = 6, kFirstRawSamples = 32;
constexpr int kCoarsestDivisor = 8;

double pixels_of(Size size) { return 1.0 * size.width * size.height; }

Size size_in_motion(Size full, const CostEstimate& pixel_cost) {
  const double affordable = pixel_cost.work_within(kSlowestMotionMilliseconds, pixels_of(full));
  for (int divisor = 1;; ++divisor) {
    const Size size{(full.width + divisor - 1) / divisor, (full.height + divisor - 1) / divisor};
    if (divisor == kCoarsestDivisor || pixels_of(size) <= affordable) return size;
  }
}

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

std::optional<FrameRequest> FrameScheduler::next_request() {
  FrameRequest next{settings_, scene_};
  auto& view = next.view;
  const bool in_motion = std::exchange(changed_, false) || since_change_.milliseconds() < kSettlingMilliseconds;
  const bool path_keeps_up =
      view.denoise && pixel_cost(Mode::path).work_within(kSlowestMotionMilliseconds, 0) >= pixels_of(view.size);
  const int limit = settings_.sample_limit.value_or(view.mode == Mode::path ? kPathSamples : kPreviewSamples);
  // On a slow device a sharp preview comes first, and stays until paths make a better picture.
  if (view.mode == Mode::path && settings_.preview_in_motion && !path_keeps_up) {
    auto preview = view;
    preview.mode = Mode::preview;
    const auto shows = [&](const View& each) { return shown_ && shown_->scene == scene_ && shown_->view == each; };
    if (in_motion || !(shows(view) || shows(preview))) {
      view = preview;
    } else if (!shows(view)) {
      next.batch.samples = std::min(limit, view.denoise ? kFirstDenoisedSamples : kFirstRawSamples);
    }
  }
  if (in_motion && settings_.adaptive_resolution) view.size = size_in_motion(view.size, pixel_cost(view.mode));
  const bool is_reduced = view != settings_.view;
  // If frames in motion were cancelled too, none would ever be shown.
  may_stop_ = !in_motion && settings_.adaptive_resolution;
  at_rest_ = false;

  if (awaited_) {
    const bool is_same = next == *awaited_ && scene_ == awaited_->scene && thread_.builds() == awaited_builds_;
    return is_same ? std::nullopt : std::optional(next);
  }

  // Only a change of post-processing keeps the samples.
  FrameSettings traced = next;
  if (shown_) traced.look = shown_->look;
  if (!shown_ || scene_ != shown_->scene || traced != *shown_) return next;

  const int fitting =
      pixel_cost(view.mode).count_within(kRefreshMilliseconds / pixels_of(view.size), 1, kMaxSamplesPerFrame);
  next.batch.samples = is_reduced ? 0 : std::clamp(limit - samples_, 0, fitting);
  if (next.batch.samples > 0 || next.look != shown_->look) return next;
  at_rest_ = !is_reduced;
  shown_settings_ = settings_;
  return std::nullopt;
}

void FrameScheduler::request() {
  if (std::exchange(latest_view_, settings_.view) != settings_.view) note_change();
  auto next = busy() ? std::nullopt : next_request();
  if (!next) return;
  const std::stop_source stop;
  next->target = display_.begin_frame(next->view.size);
  next->batch.lists_launches = settings_.lists_launches;
  next->batch.stop = stop.get_token();
  in_flight_ = {*next, settings_, stop};
  thread_.draw(*next);
}

void FrameScheduler::receive(const FrameReady& frame) {
  shown_ = frame.stand_in ? frame.stand_in->drawn : in_flight_->request;
  awaited_ = frame.stand_in ? std::optional(in_flight_->request) : std::nullopt;
  if (frame.stand_in) awaited_builds_ = frame.stand_in->builds;
  shown_settings_ = std::exchange(in_flight_, std::nullopt)->settings;
  const auto& report = frame.report;
  const auto size = shown_->view.size;
  const double interval = shown_->since_asked.milliseconds();
  samples_ = report.samples;
  local_size_ = frame.local_size;
  ++frames_;
  if (report.new_samples > 0) {
    shares_ = report.shares;
    pixel_cost(shown_->view.mode)
        .record(pixels_of(size), report.trace / report.new_samples + report.denoise + report.post_process);
  }
  try {
    request();
  } catch (const Error&) {
    // The next call fails again. This frame must be ended first.
  }

  const Stopwatch blit;
  display_.end_frame(
      size, frame.pinned ? frame.pinned->bytes().first(size_t{4} * size.width * size.height) : std::span<std::byte>());
  // The timings are of the view that was asked for.
  if (report.new_samples == 0 || frame.stand_in) return;
  unpresented_ = {report,
                  frame.host_ms,
                  blit.milliseconds(),
                  interval,
                  static_cast<double>(report.rays),
                  static_cast<double>(report.new_samples)};
}

void FrameScheduler::abandon() {
  if (std::exchange(in_flight_, std::nullopt)) display_.cancel_frame();
  awaited_builds_ = -1;
  samples_ = 0;
}

void FrameScheduler::presented(double milliseconds) {
  if (!unpresented_) return;
  unpresented_->blit += milliseconds;
  history_.add(*std::exchange(unpresented_, std::nullopt));
}

}  // namespace kerf
