#pragma once

#include "kerf/session.hpp"
#include "session/frame_scheduler.hpp"
#include "session/workspace.hpp"

namespace kerf {

/// Connects the workspace, which builds scenes, to the frame scheduler, and recovers from the failures of either. Its
/// clients are `kerf::Session` and the window, which edit its workspace and its settings, and watch its frames.
class LiveSession : DisplayDriver {
 public:
  explicit LiveSession(SessionOptions options);

  Workspace& workspace() { return workspace_; }
  SessionSettings& settings() { return settings_; }
  [[nodiscard]] const FrameScheduler& frames() const { return frames_; }
  [[nodiscard]] const Frame& frame() const { return frame_; }
  [[nodiscard]] const SessionStats& stats() const { return stats_; }
  /// Held for each frame, so that a measurement can keep the device to itself.
  FairMutex& device_mutex() { return device_mutex_; }

  /// Compiles the scene on this thread, in place of a file.
  void set_scene(const Scene& scene);
  void set_options(const RenderOptions& options);

  // The two halves of `Session::update`. Between them a client may choose the settings for a new file.
  Workspace::Update update_scene();
  /// Returns whether a frame has arrived.
  bool update_frames();

  /// Until every change so far is built. Throws if that has failed.
  void await_scene();
  /// Blocks until a thread has a result, or it is time to poll the files.
  void await_update();
  /// Returns as soon as the frame in flight is done, or after that long.
  void await_frame(std::chrono::milliseconds longest) { thread_.await_reply(longest); }
  Picture render();

  /// The user is about to change the view: a slow frame is cancelled, and the next ones are kept short.
  void note_interaction() { frames_.note_change(); }
  /// The client has put the latest frame on the screen, which took that long.
  void note_presented(double milliseconds) { frames_.presented(milliseconds); }

  /// Pick rays are traced between two frames, and answered in order; but not while their program is being built.
  void request_pick(const PickRay& ray) { thread_.request_pick(ray); }
  std::vector<PickResult> take_picks() { return thread_.take_picks(); }
  [[nodiscard]] bool can_pick() const { return thread_.can_pick(); }

  /// A description of slow work in progress, such as compiling; otherwise empty.
  [[nodiscard]] std::string activity() const { return thread_.activity(); }
  /// How often a frame has needed other programs than those before it.
  [[nodiscard]] int compiles() const { return thread_.compiles(); }

  /// The error that stopped rendering, if any. Rendering resumes once the device options, the scene or the size change.
  [[nodiscard]] std::string render_error() const { return stalled_at_ ? device_message_ : ""; }

 private:
  using RetryKey = std::tuple<DeviceOptions, int, std::shared_ptr<const BuiltScene>, Size>;

  PixelTarget begin_frame(Size /*size*/) override { return {}; }
  void end_frame(Size size, std::span<const std::byte> pixels) override;

  void wake();
  void apply_options(const Scene& scene);
  void start_view(const Scene& scene);
  void carry_view_over(const Scene& before, const Scene& after);
  void receive(const FrameReady& ready);
  void receive(Stopped /*stopped*/) { frames_.abandon(); }
  void receive(const Failure& failure);
  void report(const std::string& message);
  [[nodiscard]] RetryKey circumstances() const {
    return {settings_.device, settings_.device_generation, frames_.scene(), settings_.view.size};
  }

  SessionOptions options_;
  std::mutex mutex_;
  std::condition_variable woken_;
  bool is_woken_ = false;
  std::optional<Scene> fixed_scene_;
  FileWatch kernel_watch_;
  int kernel_edits_ = 0;
  std::optional<RetryKey> stalled_at_;
  std::string device_message_;
  bool awaits_section_ = false;
  SessionSettings settings_;
  SessionStats stats_;
  Frame frame_;
  FairMutex device_mutex_;
  // Declared last: these start threads that use the members above.
  Workspace workspace_;
  RenderThread thread_;
  FrameScheduler frames_;
};

}  // namespace kerf
