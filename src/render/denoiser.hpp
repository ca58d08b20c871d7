#pragma once

#include <array>

#include "render/device_scene.hpp"
#include "render/film.hpp"
#include "render/tuning.hpp"

namespace kerf {

/// Filters the noise out of a picture, and keeps its light for the next view. See `kernels/denoise.cl`.
class Denoiser {
 public:
  Denoiser(const Device& device, const Build& build);

  /// How much of the filtered picture is shown: all of it at first, and none once the picture has converged.
  static float strength_at(int samples);

  /// The next picture is of a new view. It starts from the light of the last one, if `recalls`.
  void begin_view(bool recalls);

  Events run(const gpu::Shot& shot, const Film& film, const DeviceScene& scene, Queue& queue, const Tuning& tuning,
             const Events& after);

  void wipe(Queue& queue) const;

  /// What the sums would be without their noise.
  [[nodiscard]] const Buffer<glm::vec4>& result() const { return lights_[0]; }
  [[nodiscard]] const Program& program() const { return program_; }

 private:
  void make_room(size_t pixels);

  Device device_;
  Program program_;
  Kernel describe_pixels_, recall_history_, blend_history_, estimate_variance_, smooth_light_, restore_color_;

  bool is_new_view_ = true;
  gpu::Shot last_shot_{};
  Buffer<glm::vec4> patches_, earlier_patches_, history_, recalled_;
  Buffer<float> counts_, recalled_counts_;
  std::array<Buffer<glm::vec4>, 2> lights_;
};

}  // namespace kerf
