#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <variant>

#include "render/renderer.hpp"
#include "viewer/settings.hpp"

namespace kerf::viewer {

struct FrameRequest {
  View view;
  Look look;
  int samples = 1;
  DeviceOptions device;
  PixelTarget target;  ///< With no pixels, the frame goes to pinned memory.
};

struct FrameReady {
  FrameReport report;
  std::shared_ptr<const PinnedMemory> pinned;  ///< Stays as it is until the frame after next is requested.
};

struct Failure {
  std::string message;
};

using Reply = std::variant<LoadedScene, FrameReady, Failure>;

/// Does all that can take long, so that the window never waits: loading, compiling and drawing.
/// It takes one job at a time, and each job gets one reply.
class RenderThread {
 public:
  /// `wake` is called from the thread when there is a reply.
  explicit RenderThread(std::function<void()> wake);

  void load(const std::filesystem::path& file, double aspect);
  void draw(const FrameRequest& request);

  std::optional<Reply> take_reply();
  /// What the thread is doing if that is slower than drawing, else nothing.
  [[nodiscard]] std::string activity() const;

 private:
  void start(std::function<Reply()> job);
  void serve(const std::stop_token& stop);
  void announce(std::string activity);

  LoadedScene load_now(const std::filesystem::path& file, double aspect);
  FrameReady draw_now(const FrameRequest& request);
  void open_device(const DeviceOptions& options);

  // Shared with the window's thread.
  std::function<void()> wake_;
  mutable std::mutex mutex_;
  std::condition_variable_any job_given_;
  std::function<Reply()> job_;
  std::optional<Reply> reply_;
  std::string activity_;

  // The thread's own.
  FlatScene flat_;
  DeviceOptions opened_with_;
  std::optional<Device> device_;
  std::unique_ptr<Renderer> renderer_;
  std::shared_ptr<PinnedMemory> filling_, showing_;

  std::jthread thread_;
};

}  // namespace kerf::viewer
