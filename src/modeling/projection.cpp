#include "modeling/projection.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "modeling/operands.hpp"
#include "modeling/scales.hpp"

namespace kerf::modeling {
namespace {

/// Directed edges, of which opposite ones cancel.
class EdgeChain {
 public:
  void add(const glm::dvec2& from, const glm::dvec2& to) {
    if (from == to) return;
    if (const auto opposite = edges_.find({to.x, to.y, from.x, from.y}); opposite != edges_.end())
      return void(edges_.erase(opposite));
    edges_.insert({from.x, from.y, to.x, to.y});
  }

  /// Wherever they wind round.
  Region take_region(Grid grid) {
    std::vector<Outline> loops;
    while (!edges_.empty()) {
      auto& loop = loops.emplace_back();
      for (auto edge = edges_.begin(); edge != edges_.end();) {
        const auto [x, y, next_x, next_y] = edges_.extract(edge).value();
        loop.emplace_back(x, y);
        edge = edges_.lower_bound({next_x, next_y, -HUGE_VAL, -HUGE_VAL});
        if (edge != edges_.end() && ((*edge)[0] != next_x || (*edge)[1] != next_y)) edge = edges_.end();
        if (edge == edges_.end()) loop.emplace_back(next_x, next_y);
      }
    }
    return filled(loops, FillRule::nonzero, grid);
  }

 private:
  std::multiset<std::array<double, 4>> edges_;
};

Region silhouette_of(const Triangles& surface, Grid grid) {
  EdgeChain chain;
  for (size_t i = 0; i < surface.size(); i += 3) {
    Outline corners{surface[i], surface[i + 1], surface[i + 2]};
    if (signed_area(corners) < 0) std::ranges::reverse(corners);
    for (size_t k = 0; k < 3; ++k) chain.add(corners[k], corners[(k + 1) % 3]);
  }
  return chain.take_region(grid);
}

Region slice_of(const Triangles& surface, double z, Grid grid) {
  EdgeChain chain;
  for (size_t i = 0; i < surface.size(); i += 3) {
    std::array<glm::dvec2, 2> ends{};
    for (size_t k = 0; k < 3; ++k) {
      const auto& from = surface[i + k];
      const auto& to = surface[i + (k + 1) % 3];
      const bool rises = to.z > z;
      if (rises == (from.z > z)) continue;
      // From the lower end, so that both triangles of the edge get the same point.
      const auto& [low, high] = rises ? std::tie(from, to) : std::tie(to, from);
      ends.at(rises ? 1 : 0) = low + (high - low) * ((z - low.z) / (high.z - low.z));
    }
    chain.add(ends[0], ends[1]);
  }
  return chain.take_region(grid);
}

/// The union of what `flatten` makes of each surface that the solid is the union of.
Region unite_flattened(const Node& solid, Grid grid, const std::stop_token& stop, const auto& flatten) {
  std::vector<Region> parts;
  for (const auto& each : separate_scales(solid)) {
    for_each_united(*each, [&](const Node& node, const glm::dmat4& transform) {
      flatten(transformed(surface_of(node, stop), transform), parts);
    });
  }
  return combined(CsgOp::unite, std::move(parts), grid, stop);
}

}  // namespace

Region silhouette(const Node& solid, Grid grid, const std::stop_token& stop) {
  return unite_flattened(solid, grid, stop, [&](const Triangles& surface, std::vector<Region>& parts) {
    parts.push_back(silhouette_of(surface, grid));
  });
}

Region cut_at_zero(const Node& solid, Grid grid, const std::stop_token& stop) {
  return unite_flattened(solid, grid, stop, [&](const Triangles& surface, std::vector<Region>& parts) {
    // Faces in the plane are in the slice just above it or in that just below.
    const double beside = 1e-8 + 1e-15 * bounds_of(surface).reach().z;
    for (const double z : {beside, -beside}) parts.push_back(slice_of(surface, z, grid));
  });
}

}  // namespace kerf::modeling
