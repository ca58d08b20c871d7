#pragma once

#include <map>
#include <optional>

#include "session/history.hpp"
#include "session/render_thread.hpp"

namespace kerf {

/// Everything that a session's client may change, except the scene.
struct SessionSettings : FrameSettings {
  std::optional<int> sample_limit;  ///< The sample count at which accumulation stops. Unset: the mode's default.
  bool lists_launches = false;
  bool adaptive_resolution = false;
  bool preview_in_motion = false;  ///< Uses the preview in motion, if path tracing is too slow for it.
  bool smooth = false;
};

/// Keeps one frame in flight until the picture has converged, and sizes each by what the last ones cost.
class FrameScheduler {
 public:
  FrameScheduler(RenderThread& thread, DisplayDriver& display, const SessionSettings& settings,
                 History<FrameStats>& history)
      : thread_(thread), display_(display), settings_(settings), history_(history) {}

  /// Frames from now on show this scene.
  void set_scene(std::shared_ptr<const BuiltScene> scene);
  /// Signals interaction: a slow frame is cancelled, and the next ones are kept short.
  void note_change();

  /// Requests a frame, unless one is in flight or the picture is finished.
  void request();
  /// Requests the next frame, and only then displays this one, so that the blit overlaps the kernels.
  void receive(const FrameReady& frame);
  /// Drops the frame in flight, if any, and restarts accumulation.
  void abandon();
  /// The client has presented the latest frame, which took that long.
  void presented(double milliseconds);

  [[nodiscard]] const std::shared_ptr<const BuiltScene>& scene() const { return scene_; }
  [[nodiscard]] int frames() const { return frames_; }
  [[nodiscard]] bool busy() const { return in_flight_.has_value(); }
  [[nodiscard]] bool converged() const { return shown_ && !busy() && at_rest_; }
  /// Whether the latest frame is of the scene and the settings as they are now.
  [[nodiscard]] bool is_current() const {
    return shown_ && !awaited_ && shown_->scene == scene_ && shown_settings_ == settings_;
  }
  /// The latest frame's request and result.
  [[nodiscard]] const std::optional<FrameRequest>& shown() const { return shown_; }
  [[nodiscard]] int samples() const { return samples_; }
  [[nodiscard]] LocalSize local_size() const { return local_size_; }
  [[nodiscard]] const std::vector<DeviceLoad>& shares() const { return shares_; }

 private:
  struct InFlight {
    FrameRequest request;
    FrameSettings settings;  ///< The settings before they were reduced for motion.
    std::stop_source stop;
  };

  /// None if it would show nothing new.
  std::optional<FrameRequest> next_request();
  CostEstimate& pixel_cost(Mode mode) { return pixel_costs_.try_emplace(mode, kCostInertia).first->second; }

  /// Hysteresis, so that the resolution does not flicker between two steps.
  static constexpr double kCostInertia = 0.7;

  RenderThread& thread_;
  DisplayDriver& display_;
  const SessionSettings& settings_;
  History<FrameStats>& history_;
  std::shared_ptr<const BuiltScene> scene_;
  std::map<Mode, CostEstimate> pixel_costs_;
  std::optional<InFlight> in_flight_;
  std::optional<FrameRequest> shown_;
  FrameSettings shown_settings_;
  std::optional<FrameRequest> awaited_;  ///< What the latest frame stands in for.
  int awaited_builds_ = 0;
  std::optional<FrameStats> unpresented_;
  View latest_view_;
  Stopwatch since_change_;
  bool changed_ = false;   ///< Since the last request.
  bool may_stop_ = false;  ///< Whether a change cancels the frame in flight.
  bool at_rest_ = false;
  LocalSize local_size_;
  std::vector<DeviceLoad> shares_;
  int samples_ = 0;
  int frames_ = 0;
};

}  // namespace kerf
