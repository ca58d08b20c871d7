#pragma once

#include "kerf/session.hpp"
#include "session/frame_scheduler.hpp"
#include "session/workspace.hpp"

namespace kerf {

/// Connects the workspace, which builds scenes, to the frame scheduler, and recovers from the failures of either.
class Session::Impl : DisplayDriver {
 public:
  explicit Impl(SessionOptions options);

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
  Picture render();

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
  void receive(Stopped /*stopped*/) { frames.abandon(); }
  void receive(const Failure& failure);
  void report(const std::string& message);
  [[nodiscard]] RetryKey circumstances() const {
    return {settings.device, settings.device_generation, frames.scene(), settings.view.size};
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

 public:
  SessionSettings settings;
  SessionStats stats;
  Frame frame;
  FairMutex device_mutex;  ///< Held for each frame, so that a measurement can keep the device to itself.
  // Declared last: these start threads that use the members above.
  Workspace workspace;
  RenderThread thread;
  FrameScheduler frames;
};

}  // namespace kerf
