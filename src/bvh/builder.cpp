#include "bvh/builder.hpp"

#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>

#include <algorithm>
#include <bit>
#include <memory>

#include "bvh/binning.hpp"
#include "util/fail.hpp"
#include "util/huge_pages.hpp"

namespace kerf {
namespace {

using binning::Item;
using binning::kParallelPass;
using binning::measure;
using binning::Range;

constexpr size_t kParallelItems = 1024;
/// Sampling costs rays up to 1%, so it is kept for trees that would take long to build.
constexpr size_t kSampledTreeItems = 1 << 18;

/// Not a vector, which would write every page up front, and from one thread.
template <class T>
auto uninitialized(size_t count) {
  auto items = std::make_unique_for_overwrite<T[]>(count);  // NOLINT(modernize-avoid-c-arrays)
  os::prefer_huge_pages(items.get(), count * sizeof(T));
  return items;
}

/// As `std::partition`, and returns the size of the left part. Halves are partitioned in parallel, and then trade the
/// items that lie on the wrong side.
size_t partition_items(std::span<Item> items, const binning::Split split) {
  if (items.size() < kParallelPass) {
    // Branchless, since the side of an item cannot be predicted.
    size_t left = 0;
    for (auto& item : items) {
      const bool goes_left = split.is_left(item);
      std::swap(item, items[left]);
      left += goes_left ? 1 : 0;
    }
    return left;
  }
  const size_t half = items.size() / 2;
  size_t first = 0;
  size_t second = 0;
  tbb::parallel_invoke([&] { first = partition_items(items.first(half), split); },
                       [&] { second = partition_items(items.subspan(half), split); });
  const size_t traded = std::min(half - first, second);
  tbb::parallel_for(size_t{0}, traded,
                    [&](size_t i) { std::swap(items[first + i], items[half + second - traded + i]); });
  return first + second;
}

void for_both(size_t work, const auto& visit) {
  if (work >= kParallelItems) return tbb::parallel_invoke([&] { visit(0); }, [&] { visit(1); });
  visit(0);
  visit(1);
}

class Builder {
 public:
  Builder(std::span<Item> items, std::span<gpu::BvhNode> scratch_nodes, const BvhConfig& config)
      : items_(items), scratch_nodes_(scratch_nodes), config_(config) {}

  struct Subtree {
    gpu::NodeRef root;
    std::uint32_t node_count;
  };

  /// A node is stored at the index of its split position. That index is unique, so threads need no synchronization and
  /// the tree is deterministic. Its `unused` lanes count the nodes below each child.
  Subtree build(const Range& range, int depth) {
    const auto first = static_cast<std::uint32_t>(range.items.data() - items_.data());
    const auto left_count = partition(range, depth);
    if (left_count == 0) {
      return {config_.first_leaf + first + (static_cast<std::uint32_t>(range.items.size() - 1) << gpu::REF_COUNT_SHIFT),
              0};
    }
    auto& node = scratch_nodes_[first + left_count];
    for_both(range.items.size(), [&](int child) {
      const auto part = measure(child == 0 ? range.items.first(left_count) : range.items.subspan(left_count));
      for (int axis = 0; axis < 3; ++axis) {
        node.spans[axis][2 * child] = part.box.low[axis];
        node.spans[axis][2 * child + 1] = part.box.high[axis];
      }
      const auto below = build(part, depth + 1);
      node.children[child] = below.root;
      node.unused[child] = below.node_count;
    });
    return {first + left_count, 1 + node.unused.x + node.unused.y};
  }

  /// Copies a built subtree to `nodes` from `index` on, in depth-first order, and returns its new `NodeRef`.
  gpu::NodeRef compact(gpu::NodeRef ref, std::uint32_t index, std::span<gpu::BvhNode> nodes) const {
    if (ref >= REF_TRIANGLES) return ref;
    const auto& scratch = scratch_nodes_[ref];
    nodes[index] = {.spans = {scratch.spans[0], scratch.spans[1], scratch.spans[2]}};
    for_both(scratch.unused.x + scratch.unused.y, [&](int child) {
      nodes[index].children[child] = compact(scratch.children[child], index + 1 + child * scratch.unused.x, nodes);
    });
    return index;
  }

 private:
  /// Partitions the primitives and returns the size of the left part; zero makes a leaf.
  [[nodiscard]] std::uint32_t partition(const Range& range, int depth) const {
    const auto count = static_cast<std::uint32_t>(range.items.size());
    if (count == 1 || config_.stop.stop_requested()) return 0;
    // Near the depth limit, median splits keep to it.
    const auto split = depth + static_cast<int>(std::bit_width(count)) < config_.max_depth
                           ? binning::best_split(range, items_.size() >= kSampledTreeItems)
                           : binning::Split{};
    const bool fits =
        std::ssize(range.items) <= config_.max_leaf_size &&
        std::ranges::all_of(range.items, [&](const Item& item) { return item.index() < config_.first_lone_item; });
    if (fits && split.cost >= range.box.half_area() * (static_cast<float>(count) - config_.step_cost)) return 0;
    if (split.first_right_bin == 0) return count / 2;
    return partition_items(range.items, split);
  }

  std::span<Item> items_;
  std::span<gpu::BvhNode> scratch_nodes_;
  BvhConfig config_;
};

}  // namespace

FloatBox float_box(const Bounds& bounds) {
  constexpr double kMargin = ROUNDING_ERROR;
  return {bounds.low - kMargin * glm::abs(bounds.low), bounds.high + kMargin * glm::abs(bounds.high)};
}

FloatBox triangle_box(const Bounds& bounds) {
  return float_box(bounds.grown(glm::dvec3(ROUNDING_ERROR * max_component(bounds.reach()))));
}

void require_leaves_fit(size_t count) {
  if (count > gpu::REF_INDEX_MASK)
    fail("the scene is too large: it has more than {} triangles or CSG cells", int{gpu::REF_INDEX_MASK});
}

Bvh build_bvh(size_t count, const std::function<FloatBox(std::uint32_t)>& box_of, const BvhConfig& config,
              std::vector<gpu::BvhNode>& nodes) {
  if (count == 0) return {};
  require_leaves_fit(count);
  const auto item_memory = uninitialized<Item>(count);
  const auto scratch_nodes = uninitialized<gpu::BvhNode>(count);
  const std::span items(item_memory.get(), count);
  Builder builder(items, {scratch_nodes.get(), count}, config);
  Builder::Subtree tree{};
  Bvh bvh;
  const auto first = static_cast<std::uint32_t>(nodes.size());
  // One thread clears the results while the others build. Trees of triangles have about 5 nodes for 8 of them.
  for_both(count, [&](int job) {
    if (job == 0) {
      if (first == 0) reserve_in_huge_pages(nodes, count);
      nodes.resize(first + count / 8 * 5);
      bvh.order.resize(count);
      return;
    }
    tbb::parallel_for(std::uint32_t{0}, static_cast<std::uint32_t>(count),
                      [&](std::uint32_t i) { items[i] = Item::of(box_of(i), i); });
    tree = builder.build(measure(items), 0);
  });
  throw_if_stopped(config.stop);
  nodes.resize(first + tree.node_count);
  bvh.root = builder.compact(tree.root, first, nodes);
  tbb::parallel_for(size_t{0}, count, [&](size_t i) { bvh.order[i] = items[i].index(); });
  return bvh;
}

}  // namespace kerf
