#pragma once

#include <map>
#include <optional>

#include "session/history.hpp"
#include "session/pacing.hpp"
#include "session/render_thread.hpp"
#include "util/timing.hpp"
#include "viewer/platform/texture_display.hpp"
#include "viewer/settings.hpp"

namespace kerf::viewer {

/// Keeps the render thread drawing the settings, one frame in flight, until the picture has converged.
class FrameScheduler {
 public:
  /// `sample_limit` is where a picture has converged; unset, that depends on the mode.
  FrameScheduler(RenderThread& thread, SDL_Renderer* renderer, std::optional<int> sample_limit, bool lists_launches)
      : thread_(thread), display_(renderer), sample_limit_(sample_limit), lists_launches_(lists_launches) {}

  /// Frames from now on show this scene.
  void set_scene(std::shared_ptr<const BuiltScene> scene);

  /// Something moves, or is about to: a slow frame is stopped, and the next ones are quick.
  void note_change();

  /// Requests a frame, unless one is in flight or the picture is finished.
  void request(const Settings& settings);

  /// Requests the next frame, and only then uploads this one, so that the blit overlaps the kernels.
  void receive(const FrameReady& frame, const Settings& settings);

  /// The frame in flight has failed or was stopped.
  void abandon();

  /// The window has been presented; `milliseconds` is what that took.
  void presented(double milliseconds);

  [[nodiscard]] SDL_Texture* texture() const { return display_.texture(); }
  [[nodiscard]] const History& history() const { return history_; }
  [[nodiscard]] int frames() const { return frames_; }
  [[nodiscard]] int samples() const { return samples_; }
  [[nodiscard]] LocalSize local_size() const { return local_size_; }
  [[nodiscard]] const std::vector<DeviceLoad>& shares() const { return shares_; }
  [[nodiscard]] bool busy() const { return in_flight_.has_value(); }
  [[nodiscard]] bool converged() const { return shown_ && !busy() && at_rest_; }
  /// The frame that is on the screen.
  [[nodiscard]] const std::optional<FrameRequest>& shown() const { return shown_; }

 private:
  struct InFlight {
    FrameRequest request;
    TextureDisplay::Slot slot;
    std::stop_source stop;
  };

  /// None if it would show nothing new.
  std::optional<FrameRequest> next_request(const Settings& settings);

  RenderThread& thread_;
  TextureDisplay display_;
  std::optional<int> sample_limit_;
  bool lists_launches_;
  std::shared_ptr<const BuiltScene> scene_;
  std::map<Mode, Pacing> pacing_;
  History history_;

  std::optional<InFlight> in_flight_;
  std::optional<FrameRequest> shown_;
  std::optional<FrameTimes> unpresented_;
  View latest_view_;
  Stopwatch since_change_;
  bool changed_ = false;   ///< Since the last request.
  bool may_stop_ = false;  ///< Whether a change ends the frame in flight.
  bool at_rest_ = false;
  LocalSize local_size_;
  std::vector<DeviceLoad> shares_;
  int samples_ = 0;
  int frames_ = 0;
};

}  // namespace kerf::viewer
