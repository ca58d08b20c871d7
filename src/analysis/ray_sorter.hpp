#pragma once

#include <optional>

#include "device/queue.hpp"
#include "kerf/cast.hpp"
#include "types.h"

namespace kerf {

/// The grid to sort these rays by; none if they are too few, or already coherent. It reads only a sample of them.
std::optional<gpu::RayGrid> sorting_grid(std::span<const Ray> rays);

/// Orders rays on the device, so that those which start near each other and point the same way are consecutive.
class RaySorter {
 public:
  RaySorter(const Device& device, const BuildConfig& build);

  /// Fills `order` with the indices of the first `count` rays. Each of the commands that it returns waits for the one
  /// before.
  Events sort(const Buffer<Ray>& rays, size_t count, const gpu::RayGrid& grid, const Buffer<gpu::uint>& order,
              Queue& queue, const Event& after);

 private:
  Program program_;
  Buffer<gpu::uint> buckets_;  ///< And one counter after them.
  Buffer<glm::uvec2> slots_;
};

}  // namespace kerf
