// The collapse of least SAH cost, after Ylitie, Karras and Laine (2017), "Efficient incoherent ray traversal on GPUs
// through compressed wide BVHs".
#include "bvh/wide_bvh.hpp"

#include <tbb/parallel_invoke.h>

#include <array>
#include <limits>

#include "bvh/builder.hpp"

namespace kerf {
namespace {

constexpr int kWidth = gpu::WIDE_NODE_CHILDREN;
constexpr int kParallelLevels = 6;
constexpr size_t kParallelNodes = 1 << 16;

class Collapser {
 public:
  Collapser(const NodeSpan& binary, std::uint32_t first_index, std::vector<gpu::WideNode>& nodes)
      : binary_(binary), first_index_(first_index), nodes_(nodes), plans_(binary.nodes.size()) {}

  /// For each number of lanes that a subtree may take in its parent: the summed area of its wide nodes.
  using Costs = std::array<float, kWidth + 1>;

  /// Decides how to collapse a tree.
  Costs plan(gpu::NodeRef ref, int depth) {
    Costs costs{};
    if (!binary_.holds(ref)) return costs;
    const auto& node = binary_[ref];
    Costs first;
    Costs second;
    const auto plan_first = [&] { first = plan(node.children.x, depth + 1); };
    const auto plan_second = [&] { second = plan(node.children.y, depth + 1); };
    if (depth < kParallelLevels && binary_.nodes.size() >= kParallelNodes) {
      tbb::parallel_invoke(plan_first, plan_second);
    } else {
      plan_first();
      plan_second();
    }
    auto& chosen = plans_[ref - binary_.first];
    for (int lanes = 2; lanes <= kWidth; ++lanes) {
      int best = 1;
      for (int i = 2; i < lanes; ++i)
        best = first[i] + second[lanes - i] < first[best] + second[lanes - best] ? i : best;
      costs[lanes] = first[best] + second[lanes - best];
      chosen[lanes - 1] = static_cast<std::uint8_t>(best);
    }
    auto box = child_box(node, 0);
    box.add(child_box(node, 1));
    costs[1] = static_cast<float>(box.area()) + costs[kWidth];
    for (int lanes = 2; lanes < kWidth; ++lanes) {
      if (costs[1] < costs[lanes]) std::tie(costs[lanes], chosen[lanes - 1]) = std::pair(costs[1], 0);
    }
    return costs;
  }

  gpu::NodeRef collapse(gpu::NodeRef ref, int depth) {
    if (!binary_.holds(ref) || depth == gpu::MAX_WIDE_DEPTH) return ref;
    gpu::WideNode wide{};
    for (int lane = 0; lane < kWidth; ++lane) {
      wide.children[lane] = REF_END;
      for (int plane = 0; plane < 6; ++plane)
        wide.planes[plane][lane] = (plane % 2 == 0 ? 1.0F : -1.0F) * std::numeric_limits<float>::infinity();
    }
    distribute(ref, 0, kWidth, wide);
    const size_t index = nodes_.size();
    nodes_.emplace_back();
    for (auto& child : wide.children) child = collapse(child, depth + 1);
    nodes_[index] = wide;
    return REF_WIDE_NODE + first_index_ + static_cast<std::uint32_t>(index);
  }

 private:
  /// For each number of lanes less one, how many of them the first child gets; zero if the node is best kept whole.
  using Plan = std::array<std::uint8_t, kWidth>;

  [[nodiscard]] int lanes_of_first_child(gpu::NodeRef ref, int lanes) const {
    return binary_.holds(ref) ? plans_[ref - binary_.first][lanes - 1] : 0;
  }

  /// Shares `count` lanes, from `lane` on, among the descendants of a node.
  void distribute(gpu::NodeRef ref, int lane, int count, gpu::WideNode& wide) const {
    const auto& node = binary_[ref];
    const int first = lanes_of_first_child(ref, count);
    for (const auto [child, at, lanes] : {std::array{0, lane, first}, {1, lane + first, count - first}}) {
      if (lanes_of_first_child(node.children[child], lanes) > 0) {
        distribute(node.children[child], at, lanes, wide);
        continue;
      }
      wide.children[at] = node.children[child];
      for (int plane = 0; plane < 6; ++plane) wide.planes[plane][at] = node.spans[plane / 2][2 * child + plane % 2];
    }
  }

  NodeSpan binary_;
  std::uint32_t first_index_;
  std::vector<gpu::WideNode>& nodes_;
  std::vector<Plan> plans_;
};

}  // namespace

WideForest collapse_bvh(const NodeSpan& binary, std::span<const gpu::NodeRef> roots, std::uint32_t first_index) {
  WideForest forest;
  if (roots.empty()) return forest;
  Collapser collapser(binary, first_index, forest.nodes);
  for (const auto root : roots) collapser.plan(root, 0);
  forest.nodes.reserve(binary.nodes.size() / 4);
  for (const auto root : roots) forest.roots.push_back(collapser.collapse(root, 0));
  return forest;
}

}  // namespace kerf
