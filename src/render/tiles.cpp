#include "render/tiles.hpp"

#include <vector>

namespace kerf {
namespace {

size_t tiles_along(int pixels) { return (pixels + gpu::TILE_SIDE - 1) / gpu::TILE_SIDE; }

}  // namespace

Tiles::Tiles(const Device& device, Size picture) : picture_(picture) {
  std::vector<glm::uvec2> order;
  for (size_t row = 0; row < tiles_along(picture.height); ++row) {
    for (size_t column = 0; column < tiles_along(picture.width); ++column) order.emplace_back(column, row);
  }
  order_ = {device, order};
  tallies_ = {device, std::vector<gpu::Tally>(order.size())};
}

Grid Tiles::grid() const {
  return {tiles_along(picture_.width) * gpu::TILE_SIDE, tiles_along(picture_.height) * gpu::TILE_SIDE};
}

Kernel& Tiles::ranking(Kernel& rank_tiles, const Buffer<gpu::Meter>& meter) const {
  return rank_tiles.with(picture_.width, static_cast<cl_uint>(order_.size()), tallies_, order_, meter);
}

}  // namespace kerf
