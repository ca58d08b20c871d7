#pragma once

#include <tbb/parallel_invoke.h>

#include "bvh/builder.hpp"

namespace kerf {

/// A BVH for queries on the host. Items are the indices of its boxes.
class BoxTree {
 public:
  BoxTree() = default;
  BoxTree(std::span<const FloatBox> boxes, const std::stop_token& stop)
      : bvh_(build_bvh(boxes, {.first_leaf = REF_CELL, .stop = stop}, nodes_)) {}

  /// Whether `accepts` is true of an item, among at least those whose boxes pass `overlaps`.
  [[nodiscard]] bool any_of(const auto& overlaps, const auto& accepts) const {
    return bvh_.root != REF_END && any_below(bvh_.root, overlaps, accepts);
  }

  void for_each(const auto& overlaps, const auto& visit) const {
    static_cast<void>(any_of(overlaps, [&](std::uint32_t item) {
      visit(item);
      return false;
    }));
  }

  /// Carries a state down to each item, in parallel. `refine` makes a box's state from its parent's; where that is
  /// empty, the descent ends.
  void descend(const auto& state, const auto& refine, const auto& visit) const {
    if (bvh_.root != REF_END) descend_below(bvh_.root, 0, state, refine, visit);
  }

 private:
  static constexpr int kParallelLevels = 10;

  [[nodiscard]] bool any_below(gpu::NodeRef ref, const auto& overlaps, const auto& accepts) const {
    if (ref >= REF_CELL) return accepts(bvh_.order[ref - REF_CELL]);
    const auto& node = nodes_[ref];
    return (overlaps(child_box(node, 0)) && any_below(node.children.x, overlaps, accepts)) ||
           (overlaps(child_box(node, 1)) && any_below(node.children.y, overlaps, accepts));
  }

  void descend_below(gpu::NodeRef ref, int level, const auto& state, const auto& refine, const auto& visit) const {
    if (ref >= REF_CELL) return visit(state, bvh_.order[ref - REF_CELL]);
    const auto enter = [&](int child) {
      const auto refined = refine(state, child_box(nodes_[ref], child));
      if (!refined.empty()) descend_below(nodes_[ref].children[child], level + 1, refined, refine, visit);
    };
    if (level < kParallelLevels) return tbb::parallel_invoke([&] { enter(0); }, [&] { enter(1); });
    enter(0);
    enter(1);
  }

  std::vector<gpu::BvhNode> nodes_;
  Bvh bvh_;
};

}  // namespace kerf
