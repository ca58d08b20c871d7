#pragma once

#include <tuple>

#include "device/queue.hpp"
#include "kerf/picture.hpp"
#include "types.h"

namespace kerf {

/// A picture's tiles: the rays that each one has cast, and the order in which they are traced. See `kernels/tiles.cl`.
class Tiles {
 public:
  Tiles() = default;
  /// They start row by row.
  Tiles(const Device& device, Size picture);

  [[nodiscard]] bool cover(Size picture) const { return picture == picture_; }

  /// The picture's pixels, padded to whole tiles.
  [[nodiscard]] Grid grid() const;

  [[nodiscard]] auto arguments() const { return std::tie(order_, tallies_); }

  /// Sets the arguments of `rank_tiles`.
  Kernel& ranking(Kernel& rank_tiles, const Buffer<gpu::Meter>& meter) const;

 private:
  Size picture_{0, 0};
  Buffer<glm::uvec2> order_;
  Buffer<gpu::Tally> tallies_;
};

}  // namespace kerf
