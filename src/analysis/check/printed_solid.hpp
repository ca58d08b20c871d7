#pragma once

#include <tbb/parallel_for.h>

#include "analysis/check/mesh_tree.hpp"
#include "util/fail.hpp"

namespace kerf::checking {

/// What the searches for thin walls, overhangs and islands work on.
struct PrintedSolid {
  const MeshTree& surface;
  std::vector<std::uint32_t> twins;
  /// A slicer does not notice a step, a gap or a burr that is smaller. Models are full of those, since their authors
  /// move faces by a hair to keep them from being flush.
  double negligible;
  std::stop_token stop;

  [[nodiscard]] std::uint32_t neighbor(std::uint32_t half_edge) const { return twins[half_edge] / 3; }
  /// A smaller patch is no finding. It is half as wide as the line of a usual nozzle.
  [[nodiscard]] double speck_area() const { return 16 * negligible * negligible; }
  /// Well above the rounding error of doubles there, and below any distance between faces.
  [[nodiscard]] static double epsilon_at(const glm::dvec3& point) { return 1e-9 + 1e-12 * glm::length(point); }

  /// Calls `find` with each index below `count`, and a list to add to, in parallel. The result is in that order.
  template <class Found>
  [[nodiscard]] std::vector<Found> collect(size_t count, const auto& find) const {
    constexpr size_t kBlock = 64;
    std::vector<std::vector<Found>> blocks((count + kBlock - 1) / kBlock);
    tbb::parallel_for(size_t{0}, blocks.size(), [&](size_t block) {
      for (size_t i = block * kBlock; i < std::min((block + 1) * kBlock, count) && !stop.stop_requested(); ++i)
        find(static_cast<std::uint32_t>(i), blocks[block]);
    });
    throw_if_stopped(stop);
    std::vector<Found> all;
    for (auto& block : blocks) std::ranges::move(std::exchange(block, {}), std::back_inserter(all));
    return all;
  }
};

/// A connected piece of the surface that will not print well.
struct Finding {
  glm::dvec3 at{0};
  double area = 0;
  double thinnest = 0;  ///< Of a wall.
  Triangles triangles;
};

}  // namespace kerf::checking
