#pragma once

#include <tuple>

#include "device/queue.hpp"
#include "kerf/picture.hpp"
#include "render/load_balancer.hpp"
#include "types.h"

namespace kerf {

/// The tiles of a band of a picture: the rays that each one has cast, and the order in which they are traced. See
/// `kernels/film/tiles.cl`.
class Tiles {
 public:
  Tiles() = default;
  /// They start row by row.
  Tiles(const Device& device, Size picture, RowRange band);

  static int count_along(int pixels) { return (pixels + gpu::TILE_SIDE - 1) / gpu::TILE_SIDE; }

  [[nodiscard]] bool cover(Size picture, RowRange band) const { return picture == picture_ && band == band_; }

  /// The band's pixels, padded to whole tiles.
  [[nodiscard]] Grid grid() const;

  [[nodiscard]] auto arguments() const { return std::tie(order_, tile_stats_); }

  /// Sets the arguments of `rank_tiles`.
  Kernel& bind_ranking(Kernel& rank_tiles, const Buffer<std::uint64_t>& rays) const;

 private:
  Size picture_{0, 0};
  RowRange band_;
  Buffer<glm::uvec2> order_;
  Buffer<gpu::TileStats> tile_stats_;
};

}  // namespace kerf
