#include "viewer/frame_loop.hpp"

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

void FrameLoop::request(const Settings& settings) {
  if (settings.view != latest_view_) {
    latest_view_ = settings.view;
    since_change_.lap();
  }
  if (busy()) return;

  FrameRequest next{.view = settings.view, .look = settings.look, .device = settings.device};
  if (settings.adaptive_resolution && since_change_.milliseconds() < kSettlingMilliseconds) {
    next.view.size = pacing_.size_in_motion(settings.view.size);
  }
  const bool reduced = next.view.size != settings.view.size;
  const int limit = sample_limit_.value_or(next.view.mode == Mode::path ? kPathSamples : kPreviewSamples);
  at_rest_ = false;
  if (shown_ && next.view == shown_->view && next.device == shown_->device) {
    next.samples = reduced ? 0 : std::min(pacing_.samples_at_rest(next.view.size), std::max(limit - samples_, 0));
    if (next.samples == 0 && next.look == shown_->look) {
      at_rest_ = !reduced;
      return;
    }
  }

  const auto sheet = canvas_.take_sheet(next.view.size, settings.readback == Readback::texture);
  next.target = sheet.target;
  flight_ = {next, sheet};
  since_request_.lap();
  thread_.draw(next);
}

void FrameLoop::receive(const FrameReady& frame, const Settings& settings) {
  const auto [request_made, sheet] = *std::exchange(flight_, std::nullopt);
  const auto& report = frame.report;
  const double interval = since_request_.milliseconds();
  shown_ = request_made;
  samples_ = report.samples;
  ++frames_;
  pacing_.record(sheet.size, report);
  request(settings);

  const Stopwatch upload;
  canvas_.show(sheet, frame.pinned ? frame.pinned->bytes() : std::span<std::byte>());
  if (report.new_samples == 0) return;
  unpresented_ = {.transform_primitives = report.transform_primitives,
                  .trace = report.trace,
                  .post_process = report.post_process,
                  .kernels = report.kernels(),
                  .readback = report.readback,
                  .blit = upload.milliseconds(),
                  .interval = interval,
                  .rays = static_cast<double>(report.rays)};
}

std::optional<FrameRequest> FrameLoop::abandon() {
  if (flight_) canvas_.discard(flight_->sheet);
  flight_.reset();
  return shown_;
}

void FrameLoop::presented(double milliseconds) {
  if (!unpresented_) return;
  unpresented_->blit += milliseconds;
  history_.add(*std::exchange(unpresented_, std::nullopt));
}

}  // namespace kerf::viewer
