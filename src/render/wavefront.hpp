#pragma once

#include <array>
#include <functional>

#include "render/device_scene.hpp"
#include "render/film.hpp"
#include "render/tiles.hpp"
#include "render/tuning.hpp"
#include "render/view.hpp"

namespace kerf {

/// The queues of `kernels/wavefront.cl`, and the order in which its kernels run.
class Wavefront {
 public:
  struct Kernels {
    explicit Kernels(const Program& program);

    Kernel trace, shade, finish_paths, add_samples;
  };

  /// Whether it can draw that view of a scene with those features.
  static bool supports(const View& view, Features features);

  /// Whether a picture of that size keeps the device busy enough for waves to be faster than the megakernel.
  static bool pays_off(Size size, Features features, const DeviceInfo& device);

  /// What one sample is traced with, and into.
  struct Sample {
    const gpu::TraceParams& pass;
    const DeviceScene& scene;
    double eye_height;
    const Tiles& tiles;
    const Film& film;
  };

  /// Adds the sample to the rows that its `pass` names. Each of the launches that it returns waits for the one before.
  Events trace(const Sample& sample, Kernels& kernels, const Tuning& tuning, Queue& queue, const Event& after);

 private:
  struct Paths {
    Buffer<gpu::QueuedRay> rays;
    Buffer<gpu::QueuedPath> rest;
  };

  void reserve(const Device& device, size_t paths);
  void trace_batch(const Sample& sample, Kernels& kernels, cl_uint first_tile, cl_uint size, size_t resident,
                   const std::function<void(const Kernel&, size_t)>& launch);

  std::array<Paths, 2> paths_;  ///< Of the even and the odd waves.
  Buffer<gpu::QueuedHit> hits_;
  Buffer<gpu::QueuedRay> shadow_rays_;
  Buffer<gpu::QueuedShadow> shadows_;
  Buffer<glm::vec4> totals_;
  Buffer<gpu::uint> counts_;
};

}  // namespace kerf
