#include "bvh/builder.hpp"

#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <memory>

#include "util/fail.hpp"

namespace kerf {
namespace {

// Binned SAH on four axes: the centroid's three, and the primitive's size. Splitting by size separates a floor or walls
// from the small primitives that they overlap, which no plane can.
constexpr int kAxes = 4;
constexpr int kMaxBins = 16;
constexpr size_t kParallelItems = 4096;
constexpr size_t kParallelBinning = 1 << 16;

/// Four lanes, so that it compiles to vector instructions.
struct Box4 {
  glm::vec4 low{std::numeric_limits<float>::max()};
  glm::vec4 high{std::numeric_limits<float>::lowest()};

  void add(const Box4& other) {
    low = glm::min(low, other.low);
    high = glm::max(high, other.high);
  }
  [[nodiscard]] float half_area() const {
    const auto size = high - low;
    return size.x * (size.y + size.z) + size.y * size.z;
  }
};

/// The fourth lane holds the primitive's size, so that min + max is its binning key on all four axes.
struct Item {
  Box4 box;
  std::uint32_t index = 0;

  [[nodiscard]] glm::vec4 key() const { return box.low + box.high; }
};

struct Range {
  std::span<Item> items;
  Box4 box, keys;
};

Range measure(std::span<Item> items) {
  Range range{.items = items};
  if (items.size() >= kParallelBinning) {
    std::array<Range, 2> halves;
    tbb::parallel_invoke([&] { halves[0] = measure(items.first(items.size() / 2)); },
                         [&] { halves[1] = measure(items.subspan(items.size() / 2)); });
    for (const auto& half : halves) {
      range.box.add(half.box);
      range.keys.add(half.keys);
    }
    return range;
  }
  for (const auto& item : items) {
    range.box.add(item.box);
    range.keys.add({item.key(), item.key()});
  }
  return range;
}

struct Bin {
  Box4 box;
  std::uint32_t count = 0;

  void add(const Bin& other) {
    box.add(other.box);
    count += other.count;
  }
  [[nodiscard]] float cost() const { return box.half_area() * static_cast<float>(count); }
};
using Bins = std::array<std::array<Bin, kAxes>, kMaxBins>;

class Binning {
 public:
  explicit Binning(const Range& range)
      : count_(static_cast<int>(std::min<size_t>(kMaxBins, range.items.size() + 1))),
        low_(range.keys.low),
        scale_(0.999F * static_cast<float>(count_) / glm::max(range.keys.high - low_, 1e-30F)) {}

  [[nodiscard]] int count() const { return count_; }
  [[nodiscard]] glm::ivec4 bins_of(const Item& item) const { return (item.key() - low_) * scale_; }

  [[nodiscard]] Bins fill(std::span<const Item> items) const {
    Bins bins;
    if (items.size() < kParallelBinning) {
      for (const auto& item : items) {
        const auto indices = bins_of(item);
        for (int axis = 0; axis < kAxes; ++axis) bins[indices[axis]][axis].add({item.box, 1});
      }
      return bins;
    }
    Bins others;
    tbb::parallel_invoke([&] { bins = fill(items.first(items.size() / 2)); },
                         [&] { others = fill(items.subspan(items.size() / 2)); });
    for (int bin = 0; bin < count_; ++bin) {
      for (int axis = 0; axis < kAxes; ++axis) bins[bin][axis].add(others[bin][axis]);
    }
    return bins;
  }

 private:
  int count_;
  glm::vec4 low_, scale_;
};

struct Split {
  int axis = 0;
  int first_right_bin = 0;  ///< Zero if all keys are equal.
  float cost = std::numeric_limits<float>::infinity();
};

Split best_sah_split(const Range& range, const Binning& binning) {
  const auto bins = binning.fill(range.items);
  Split best;
  for (int axis = 0; axis < kAxes; ++axis) {
    std::array<float, kMaxBins> right_costs{};
    Bin right;
    for (int bin = binning.count() - 1; bin > 0; --bin) {
      right.add(bins[bin][axis]);
      right_costs[bin] = right.cost();
    }
    Bin left;
    for (int bin = 1; bin < binning.count(); ++bin) {
      left.add(bins[bin - 1][axis]);
      if (left.count == 0 || left.count == range.items.size()) continue;
      if (const float cost = left.cost() + right_costs[bin]; cost < best.cost) best = {axis, bin, cost};
    }
  }
  return best;
}

/// As `std::partition`, and returns the size of the left part. Halves are partitioned in parallel, and then trade the
/// items that lie on the wrong side.
template <class IsLeft>
size_t partition_items(std::span<Item> items, const IsLeft& is_left) {
  if (items.size() < kParallelBinning) {
    // Branchless, since the side of an item cannot be predicted.
    size_t left = 0;
    for (auto& item : items) {
      const bool goes_left = is_left(item);
      std::swap(item, items[left]);
      left += goes_left ? 1 : 0;
    }
    return left;
  }
  const size_t half = items.size() / 2;
  size_t first = 0;
  size_t second = 0;
  tbb::parallel_invoke([&] { first = partition_items(items.first(half), is_left); },
                       [&] { second = partition_items(items.subspan(half), is_left); });
  const size_t traded = std::min(half - first, second);
  tbb::parallel_for(size_t{0}, traded,
                    [&](size_t i) { std::swap(items[first + i], items[half + second - traded + i]); });
  return first + second;
}

void for_both_children(size_t work, const auto& visit) {
  if (work >= kParallelItems) return tbb::parallel_invoke([&] { visit(0); }, [&] { visit(1); });
  visit(0);
  visit(1);
}

class Builder {
 public:
  Builder(std::span<Item> items, const BvhConfig& config)
      : items_(items), config_(config), scratch_nodes_(std::make_unique_for_overwrite<ScratchNodes>(items.size())) {}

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
    for_both_children(range.items.size(), [&](int child) {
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
    for_both_children(scratch.unused.x + scratch.unused.y, [&](int child) {
      nodes[index].children[child] = compact(scratch.children[child], index + 1 + child * scratch.unused.x, nodes);
    });
    return index;
  }

 private:
  using ScratchNodes = gpu::BvhNode[];  // NOLINT(modernize-avoid-c-arrays): a vector would write every page up front.

  /// Partitions the primitives and returns the size of the left part; zero makes a leaf.
  [[nodiscard]] std::uint32_t partition(const Range& range, int depth) const {
    const auto count = static_cast<std::uint32_t>(range.items.size());
    if (count == 1 || config_.stop.stop_requested()) return 0;
    const Binning binning(range);
    // Near the depth limit, median splits keep to it.
    const auto split =
        depth + static_cast<int>(std::bit_width(count)) < config_.max_depth ? best_sah_split(range, binning) : Split{};
    const bool fits =
        std::ssize(range.items) <= config_.max_leaf_size &&
        std::ranges::all_of(range.items, [&](const Item& item) { return item.index < config_.first_lone_item; });
    if (fits && split.cost >= range.box.half_area() * (static_cast<float>(count) - config_.step_cost)) return 0;
    if (split.first_right_bin == 0) return count / 2;
    return partition_items(range.items,
                           [&](const Item& item) { return binning.bins_of(item)[split.axis] < split.first_right_bin; });
  }

  std::span<Item> items_;
  BvhConfig config_;
  std::unique_ptr<ScratchNodes> scratch_nodes_;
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

Bvh build_bvh(std::span<const FloatBox> boxes, const BvhConfig& config, std::vector<gpu::BvhNode>& nodes) {
  if (boxes.empty()) return {};
  require_leaves_fit(boxes.size());
  // Not a vector, which would write every page from one thread.
  const auto release = [&](Item* first) { std::allocator<Item>().deallocate(first, boxes.size()); };
  const std::unique_ptr<Item, decltype(release)> memory(std::allocator<Item>().allocate(boxes.size()), release);
  const std::span items(memory.get(), boxes.size());
  tbb::parallel_for(std::uint32_t{0}, static_cast<std::uint32_t>(boxes.size()), [&](std::uint32_t i) {
    const float size = glm::length(boxes[i].high - boxes[i].low);
    std::construct_at(&items[i], Item{{{boxes[i].low, size}, {boxes[i].high, size}}, i});
  });

  Builder builder(items, config);
  const auto tree = builder.build(measure(items), 0);
  throw_if_stopped(config.stop);
  const auto first = static_cast<std::uint32_t>(nodes.size());
  nodes.resize(first + tree.node_count);
  Bvh bvh{builder.compact(tree.root, first, nodes), std::vector<std::uint32_t>(items.size())};
  tbb::parallel_for(size_t{0}, items.size(), [&](size_t i) { bvh.order[i] = items[i].index; });
  return bvh;
}

}  // namespace kerf
