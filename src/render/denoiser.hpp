#pragma once

#include <array>

#include "render/device_scene.hpp"
#include "render/film.hpp"
#include "render/tuning.hpp"

namespace kerf {

/// Edge-avoiding a-trous denoiser with temporal reprojection. See `kernels/denoise.cl`.
class Denoiser {
 public:
  Denoiser(Device device, Program program);

  /// The blend weight of the filtered image: 1 at first, and 0 once the image has converged.
  static float strength_at(int samples);
  /// As in `gpu::DenoiseParams`.
  static float noise_share(int samples, int width);

  /// Starts a new view. With `reprojects`, the previous view's illumination is its history.
  void begin_view(bool reprojects);

  Events run(const gpu::DenoiseParams& params, const Film& film, const DeviceScene& scene, Queue& queue,
             const Tuning& tuning, const Events& after);

  void clear(Queue& queue) const;

  /// The denoised accumulation buffer.
  [[nodiscard]] const Buffer<glm::vec4>& result() const { return illumination_[0]; }
  [[nodiscard]] const Program& program() const { return program_; }

 private:
  void reserve(size_t pixels);

  Device device_;
  Program program_;
  Kernel describe_pixels_, recall_history_, blend_history_, estimate_variance_, smooth_light_, restore_color_,
      limit_bias_, smooth_edges_;

  bool is_new_view_ = true;
  gpu::DenoiseParams last_params_{};
  Buffer<glm::vec4> gbuffer_, previous_gbuffer_, history_, reprojected_;
  Buffer<float> counts_, reprojected_counts_;
  std::array<Buffer<glm::vec4>, 2> illumination_;
};

}  // namespace kerf
