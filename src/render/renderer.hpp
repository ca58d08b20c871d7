#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "kerf/session.hpp"
#include "render/denoiser.hpp"
#include "render/multi_device_tracer.hpp"
#include "render/overlay.hpp"
#include "render/post_processor.hpp"

namespace kerf {

/// Times are on the device, from profiling events, in milliseconds.
struct FrameTimes {
  double transform_primitives = 0;
  double trace = 0;  ///< On the device that took the longest.
  double denoise = 0;
  double post_process = 0;
  double readback = 0;

  [[nodiscard]] double kernels() const { return transform_primitives + trace + denoise + post_process; }
};

struct FrameReport : FrameTimes {
  std::uint64_t rays = 0;  ///< Camera, bounce and shadow rays, of the new samples.
  int new_samples = 0;
  int samples = 0;  ///< In the picture so far.
  std::vector<DeviceLoad> shares;
  std::vector<Launch> launches;
};

/// Draws one scene. The devices share the tracing, and the first does the rest. It belongs to one thread.
class Renderer {
 public:
  Renderer(const std::vector<Device>& devices, const CompiledScene& compiled, const DeviceOptions& options,
           std::shared_ptr<ProgramStore> programs = std::make_shared<ProgramStore>());

  /// An adjusted scene costs about as much as before. A new one may cost far more, so its first launches are small.
  enum class Change { adjusted, other };
  /// Uploads what has changed to every device, and returns its bytes.
  size_t set_scene(const CompiledScene& compiled, Change change = Change::other);

  /// A change restarts accumulation, so that there are frames to time. The next frame throws if the driver refuses it.
  void set_tuning(const std::function<Tuning(const DeviceInfo&)>& tuning_of);
  [[nodiscard]] const Tuning& tuning() const { return tracers_.primary().tuning(); }
  [[nodiscard]] size_t scene_bytes() const { return tracers_.primary().scene().bytes(); }
  [[nodiscard]] const Device& device() const { return tracers_.primary().device(); }

  /// Of all its scenes so far.
  [[nodiscard]] Features features() const { return tracers_.primary().features(); }

  /// Whether drawing that view needs no kernels to be built first.
  [[nodiscard]] bool is_ready_for(const View& view) const;
  /// Builds the view's programs, all at once, and returns the primary device's.
  std::vector<Program> prepare(const View& view);

  /// Discards the accumulated samples and the denoiser's history.
  void restart();
  /// Also reallocates the buffers, so that a kernel that fails cannot pass on an earlier kernel's output.
  void clear();

  /// Adds samples to the picture, which starts again if the view is a new one, and fills `target` with it.
  /// If it is stopped, there is no report, and the samples so far are lost.
  std::optional<FrameReport> draw(const View& view, const SampleBatch& batch, const Look& look,
                                  const PixelTarget& target);

  /// Adds samples, and waits for them, without making a picture.
  std::vector<Launch> accumulate(const View& view, const SampleBatch& batch);

  /// These read back the outputs of the last frame.
  void read_radiance(Picture& picture);
  void read_guides(Picture& picture);
  /// Of a heat map that one device has drawn.
  std::vector<gpu::TraversalSample> read_traversal_samples();
  /// Whether the first device would draw the view by wavefront path tracing.
  [[nodiscard]] bool traces_waves(const View& view) const {
    return kerf::traces_waves(tracers_.primary().spec_for(view));
  }
  /// The exposure that was applied to it.
  float read_exposure();

  /// The distance to the first hit in the scene as it was last drawn, or infinity. The first call compiles a kernel.
  float distance_along(const glm::dvec3& origin, const glm::dvec3& direction) {
    return tracers_.primary().distance_along(origin, direction);
  }

  /// The largest image of this view, in pixels, that fits every device's memory.
  size_t max_pixels(const View& view);

 private:
  /// Restarts accumulation if the view has changed.
  Event transform_primitives(const View& view);
  /// Returns how many samples it has added.
  int trace(SampleBatch batch);
  Events denoise(const Events& after);
  Events post_process(const Look& look, const Events& after);
  Events read_back(const PixelTarget& target, const Events& after);

  /// Rethrows the current exception, naming the stored tuning if that may be what the driver refused.
  [[noreturn]] void rethrow_naming_tunings();
  void discard();
  std::vector<Launch> take_launches();
  [[nodiscard]] bool is_filtered() const { return view_.is_denoised() && Denoiser::strength_at(samples_) > 0; }
  [[nodiscard]] const Buffer<glm::vec4>& output_sums() const;
  [[nodiscard]] size_t pixel_count() const { return size_t{1} * view_.size.width * view_.size.height; }
  Queue& queue() { return tracers_.primary().queue(); }

  std::shared_ptr<ProgramStore> programs_;
  View view_;
  int samples_ = 0;
  /// Counts the consecutive views that the denoiser blends. Each needs a different random seed.
  std::uint32_t views_blended_ = 0;
  std::optional<Denoiser> denoiser_;
  std::optional<OverlayPainter> overlay_;
  bool is_overlay_painted_ = false;
  std::optional<PostProcessor> post_processor_;
  MultiDeviceTracer tracers_;
};

}  // namespace kerf
