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
#include "session/stand_ins.hpp"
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
  bool draws_while_compiling = false;  ///< A simpler view, or the scene before, may stand in until then.

  bool operator==(const FrameSettings&) const = default;
};

struct FrameRequest : FrameSettings {
  std::shared_ptr<const BuiltScene> scene;
  SampleBatch batch;
  PixelTarget target;  ///< With no pixels, the frame goes to pinned memory.
  Stopwatch since_asked;
};

/// What was drawn in place of a request whose programs are being built.
struct StandIn {
  FrameRequest drawn;
  int builds;  ///< More may be drawn once `RenderThread::builds` has passed this.
};

struct FrameReady {
  FrameReport report;
  std::shared_ptr<const PinnedMemory> pinned;  ///< Valid until the frame after next is requested.
  double host_ms = 0;                          ///< The frame's latency minus its device time.
  double device_open_ms = 0;                   ///< For how long the device has been open.
  LocalSize local_size;                        ///< The local size that `trace` ran with.
  std::vector<std::string> warnings;           ///< The drivers' notices, after devices have been opened.
  size_t uploaded_bytes = 0;                   ///< Bytes uploaded for the latest change to the scene.
  std::optional<StandIn> stand_in;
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
  ~RenderThread();
  RenderThread(const RenderThread&) = delete;
  RenderThread& operator=(const RenderThread&) = delete;

  void draw(const FrameRequest& request);

  /// On the calling thread, with the same renderer. No request may be in flight.
  Picture render_now(const FrameRequest& request, const RenderOptions& options);

  /// Pick rays are traced between two frames, and answered in order.
  void request_pick(const PickRay& ray);
  std::vector<PickResult> take_picks();
  /// False while their program is being built.
  [[nodiscard]] bool can_pick() const;

  /// How often a frame has needed other programs than those before it.
  [[nodiscard]] int compiles() const { return compiles_; }
  /// How many programs have been built in the background.
  [[nodiscard]] int builds() const { return programs_->builds(); }

  /// Returns as soon as there is a reply, or after that long.
  void await_reply(std::chrono::milliseconds longest);
  std::optional<Reply> take_reply();
  /// A description of slow work in progress, such as compiling; otherwise empty.
  [[nodiscard]] std::string activity() const;

 private:
  void serve(const std::stop_token& stop);
  void announce(std::string activity);

  [[nodiscard]] bool awaits_picking() const;
  void prepare_picking();
  PickResult pick_now(const PickRay& ray);
  Reply draw_now(const FrameRequest& asked);
  PixelTarget pinned_target(Size size);
  void compile(Renderer& renderer, const View& view);
  [[nodiscard]] bool needs_devices(const FrameRequest& request) const;
  [[nodiscard]] bool needs_renderer(const FrameRequest& request) const;
  [[nodiscard]] StandIns stand_ins_for(const FrameRequest& request, const std::vector<Device>& devices) const;
  std::vector<Device> devices_for(const FrameRequest& request);
  /// The request or, while its programs are being built, what can be drawn in its place.
  FrameRequest choose_drawable(const FrameRequest& request, const std::vector<Device>& devices);
  void set_up(const FrameRequest& request, std::vector<Device> devices);

  // Shared with the client's thread.
  FairMutex& device_mutex_;
  std::function<void()> wake_;
  mutable std::mutex mutex_;
  std::condition_variable_any requested_, replied_;
  std::optional<FrameRequest> request_;
  std::optional<Reply> reply_;
  std::deque<PickRay> pick_rays_;
  std::optional<ProgramSpec> picking_;  ///< If it is built in the background.
  std::vector<PickResult> picks_;
  std::string activity_;
  std::atomic<int> compiles_ = 0;

  std::shared_ptr<ProgramStore> programs_;

  std::mutex renderer_mutex_;  ///< Guards all below.
  FrameRequest set_up_for_;
  int stored_generation_ = 0;  ///< Of the kernels that `programs_` has.
  Stopwatch since_opened_;
  size_t uploaded_bytes_ = 0;
  std::vector<Device> devices_;
  std::vector<std::string> warnings_;
  std::unique_ptr<Renderer> renderer_;
  std::shared_ptr<PinnedMemory> filling_, showing_;

  std::jthread thread_;
};

}  // namespace kerf
