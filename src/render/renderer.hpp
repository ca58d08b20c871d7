#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <stop_token>
#include <vector>

#include "render/denoiser.hpp"
#include "render/device_scene.hpp"
#include "render/locator.hpp"
#include "render/tiles.hpp"
#include "render/view.hpp"

namespace kerf {

/// Host memory for RGBA pixels.
struct PixelTarget {
  std::byte* pixels = nullptr;
  size_t pitch = 0;  ///< Bytes from one row to the next.
};

/// Times are on the device, from profiling events, in milliseconds.
struct FrameReport {
  double transform_primitives = 0;
  double trace = 0;
  double denoise = 0;
  double post_process = 0;
  double readback = 0;
  std::uint64_t rays = 0;  ///< Camera, bounce and shadow rays, of the new samples.
  int new_samples = 0;
  int samples = 0;  ///< In the picture so far.

  [[nodiscard]] double kernels() const { return transform_primitives + trace + denoise + post_process; }
};

/// How much to add to a picture.
struct Effort {
  int samples = 1;
  /// A slow device draws each sample in several bands, so that a stop is noticed soon.
  int bands = 1;
  std::stop_token stop;
};

/// Draws one scene on one device. It belongs to one thread.
class Renderer {
 public:
  static constexpr LocalSize kDefaultLocalSize{8, 8};

  Renderer(const Device& device, const FlatScene& flat, QueueOrder order);

  /// Kernels are compiled again only if the scene uses something that none before it did.
  void set_scene(const FlatScene& flat);

  /// A new size starts the picture again, so that there are frames to time. The next launch throws if it is refused.
  void set_local_size(LocalSize size) {
    if (size != local_size_) samples_ = 0;
    local_size_ = size;
  }

  /// Whether drawing that view needs no kernels to be built first.
  [[nodiscard]] bool is_ready_for(const View& view) const {
    return kernels_.contains(view.mode) && (denoiser_ || !view.is_denoised());
  }

  /// Adds samples to the picture, which starts again if the view is a new one, and fills `target` with it.
  /// If it is stopped, there is no report, and the samples so far are lost.
  std::optional<FrameReport> draw(const View& view, const Effort& effort, const Look& look, const PixelTarget& target);

  /// Adds samples, and waits for them, without making a picture.
  void accumulate(const View& view, int samples);

  /// These fill in their part of the picture that was last drawn.
  void read_radiance(Picture& picture);
  void read_guides(Picture& picture);

 private:
  struct Kernels {
    Kernel transform_primitives, trace, rank_tiles, meter_frame, blur_rows, post_process;
  };

  /// Starts the picture again if the view has changed.
  Event transform_primitives(const View& view);
  Events trace(const Effort& effort, const Event& after);
  Events denoise(const Events& after);
  Events post_process(const Look& look, const Events& after);
  Events read_back(const PixelTarget& target, const Events& after);

  void begin_view(const View& view);
  void discard();
  [[nodiscard]] bool is_filtered() const { return view_.is_denoised() && Denoiser::strength_at(samples_) > 0; }
  [[nodiscard]] const Buffer<glm::vec4>& shown_sums() const { return is_filtered() ? denoiser_->result() : film_.sums; }
  Kernels& kernels();
  /// For the kernels that run as a single work-group.
  [[nodiscard]] LocalSize one_group() const;
  [[nodiscard]] Grid pixel_grid() const;

  Device device_;
  DeviceScene scene_;
  Features features_;
  std::map<Mode, Kernels> kernels_;
  Locator locator_;
  std::optional<Denoiser> denoiser_;
  LocalSize local_size_ = kDefaultLocalSize;

  View view_;
  int samples_ = 0;
  /// Of the views in a row that the denoiser blends. Each needs noise of its own.
  std::uint32_t views_blended_ = 0;
  glm::uvec4 interior_{0};
  Film film_;
  Buffer<glm::vec4> blurred_rows_;
  Buffer<std::uint32_t> pixels_;
  Buffer<float> blur_weights_;
  Tiles tiles_;
  Buffer<gpu::Meter> meter_;
  PinnedMemory meter_reading_;

  /// Last, so that it has finished before anything that it uses is released.
  Queue queue_;
};

}  // namespace kerf
