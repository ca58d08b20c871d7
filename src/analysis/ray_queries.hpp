#pragma once

#include <map>

#include "analysis/ray_sorter.hpp"
#include "render/device_scene.hpp"

namespace kerf {

/// Runs `kernels/cast.cl` on a scene that stays on one device. Its buffers grow to the largest batch of rays.
class RayQueries {
 public:
  enum class Kind { distance = ANSWER_DISTANCE, hit = ANSWER_HIT, occlusion = ANSWER_OCCLUSION };

  RayQueries(const Device& device, const CompiledScene& compiled, const DeviceOptions& options);

  void set_time(double seconds);

  /// Fills `answers` with one `Answer` of that kernel for each ray, and returns the device's time in milliseconds,
  /// without the copies. The rays must be valid. If it `sorts`, scattered rays are sorted first.
  double answer(Kind kind, std::span<const Ray> rays, std::span<std::byte> answers, bool sorts);

  [[nodiscard]] size_t geometry_bytes() const { return scene_.geometry_bytes(); }

 private:
  struct Kernels {
    Program program;
    Kernel transform_primitives = program.kernel("transform_primitives");
    Kernel cast = program.kernel("cast");
  };

  Kernels& kernels_for(Kind kind);
  /// The rays in the device's world.
  std::span<const Ray> move_to_origin(std::span<const Ray> rays);
  /// Returns the launches, of which each waits for the one before.
  Events cast(Kernel& kernel, size_t count, bool is_sorted, const Event& after);

  BuildConfig build_;
  std::optional<LocalSize> local_size_;
  DeviceScene scene_;
  std::map<Kind, Kernels> kernels_;
  std::optional<double> pending_time_ = 0;  ///< The time that the scene has yet to be moved to.
  std::optional<RaySorter> sorter_;
  std::vector<Ray> moved_rays_;
  Buffer<Ray> rays_;
  Buffer<std::byte> answers_;
  Buffer<gpu::uint> order_;
  /// Declared last, so that it finishes before anything that it uses is released.
  Queue queue_;
};

}  // namespace kerf
