#pragma once

#include "device/queue.hpp"
#include "render/tuning.hpp"
#include "render/view.hpp"

namespace kerf {

/// Exposure, tone mapping and filters: turns the accumulation buffer into RGBA pixels. See `kernels/post.cl`.
class PostProcessor {
 public:
  PostProcessor(Device device, Program program);

  struct Inputs {
    const Buffer<glm::vec4>& sums;
    const Buffer<glm::vec4>& film;       ///< Before denoising, for its alpha.
    const Buffer<glm::u8vec4>* overlay;  ///< May be null.
    int samples;
    bool is_studio;
  };
  Events run(const Inputs& inputs, const View& view, const Look& look, Queue& queue, const Tuning& tuning,
             const Events& after);

  void clear(Queue& queue) const {
    queue.clear(blurred_rows_);
    queue.clear(pixels_);
  }

  [[nodiscard]] const Buffer<std::uint32_t>& pixels() const { return pixels_; }
  [[nodiscard]] const Buffer<float>& exposure() const { return exposure_; }
  [[nodiscard]] const Program& program() const { return program_; }

 private:
  Device device_;
  Program program_;
  Kernel meter_frame_, blur_rows_, post_process_, show_heat_;

  Buffer<float> exposure_, blur_weights_;
  Buffer<glm::u8vec4> ramp_;
  Buffer<glm::vec4> blurred_rows_;
  Buffer<std::uint32_t> pixels_;
};

}  // namespace kerf
