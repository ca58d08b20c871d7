#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <variant>

#include "render/renderer.hpp"
#include "session/scene_builder.hpp"
#include "util/fair_mutex.hpp"

namespace kerf {

/// Everything that determines a frame, except the scene.
struct FrameSettings {
  View view;
  Look look;
  DeviceOptions device;
  // Incremented to reload the stored tuning, to recompile the kernels, and to reopen the devices.
  int tuning_generation = 0;
  int kernel_generation = 0;
  int device_generation = 0;

  bool operator==(const FrameSettings&) const = default;
};

struct FrameRequest : FrameSettings {
  std::shared_ptr<const BuiltScene> scene;
  SampleBatch batch;
  PixelTarget target;  ///< With no pixels, the frame goes to pinned memory.
  Stopwatch since_asked;
};

struct FrameReady {
  FrameReport report;
  std::shared_ptr<const PinnedMemory> pinned;  ///< Valid until the frame after next is requested.
  double host_ms = 0;                          ///< The frame's latency minus its device time.
  double device_open_ms = 0;                   ///< For how long the device has been open.
  LocalSize local_size;                        ///< The local size that `trace` ran with.
  std::vector<std::string> warnings;           ///< The drivers' notices, after devices have been opened.
  size_t uploaded_bytes = 0;                   ///< Bytes uploaded for the latest change to the scene.
};

struct PickRay {
  glm::dvec3 origin, direction;
  bool operator==(const PickRay&) const = default;
};

/// A pick ray's hit in the scene that was last drawn.
struct PickResult {
  PickRay ray;
  std::optional<glm::dvec3> point;
};

struct Stopped {};

using Reply = std::variant<FrameReady, Stopped, Failure>;

/// Compiles and draws, so that the client never waits. It takes one request at a time, and each gets one reply.
class RenderThread {
 public:
  /// `wake` is called from the thread when there is a reply. Each frame holds `device_mutex`.
  RenderThread(FairMutex& device_mutex, std::function<void()> wake);

  void draw(const FrameRequest& request);

  /// On the calling thread, with the same renderer. No request may be in flight.
  Picture render_now(const FrameRequest& request, const RenderOptions& options);

  /// Pick rays are traced between two frames, and answered in order.
  void request_pick(const PickRay& ray);
  std::vector<PickResult> take_picks();

  /// The number of programs built, by the compiler or from the cache.
  [[nodiscard]] int compiles() const { return compiles_; }

  /// Returns as soon as there is a reply, or after that long.
  void await_reply(std::chrono::milliseconds longest);
  std::optional<Reply> take_reply();
  /// A description of slow work in progress, such as compiling; otherwise empty.
  [[nodiscard]] std::string activity() const;

 private:
  void serve(const std::stop_token& stop);
  void announce(std::string activity);

  PickResult pick_now(const PickRay& ray);
  Reply draw_now(const FrameRequest& request);
  PixelTarget pinned_target(Size size);
  void compile(Renderer& renderer, const View& view);
  void set_up(const FrameRequest& request);

  // Shared with the client's thread.
  FairMutex& device_mutex_;
  std::function<void()> wake_;
  mutable std::mutex mutex_;
  std::condition_variable_any requested_, replied_;
  std::optional<FrameRequest> request_;
  std::optional<Reply> reply_;
  std::deque<PickRay> pick_rays_;
  std::vector<PickResult> picks_;
  std::string activity_;
  std::atomic<int> compiles_ = 0;

  std::mutex renderer_mutex_;  ///< Guards all below.
  FrameRequest set_up_for_;
  Stopwatch since_opened_;
  size_t uploaded_bytes_ = 0;
  std::vector<Device> devices_;
  std::vector<std::string> warnings_;
  std::unique_ptr<Renderer> renderer_;
  std::shared_ptr<PinnedMemory> filling_, showing_;

  std::jthread thread_;
};

}  // namespace kerf
