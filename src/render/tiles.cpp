#include "render/tiles.hpp"

#include <vector>

namespace kerf {

Tiles::Tiles(const Device& device, Size picture, RowRange band) : picture_(picture), band_(band) {
  std::vector<glm::uvec2> order;
  for (int row = band.first; row < band.end; ++row) {
    for (int column = 0; column < count_along(picture.width); ++column) order.emplace_back(column, row);
  }
  order_ = {device, order};
  tile_stats_ = {device, std::vector<gpu::TileStats>(size_t{1} * count_along(picture.width) * band.end)};
}

Grid Tiles::grid() const {
  return {size_t{gpu::TILE_SIDE} * count_along(picture_.width), size_t{gpu::TILE_SIDE} * band_.rows()};
}

Kernel& Tiles::bind_ranking(Kernel& rank_tiles, const Buffer<std::uint64_t>& rays) const {
  const int across = count_along(picture_.width);
  return rank_tiles.with(picture_.width, across * band_.first, across * band_.end, tile_stats_, order_, rays);
}

}  // namespace kerf
