#include "bvh/builder.hpp"

#include <tbb/parallel_invoke.h>

#include <algorithm>
#include <array>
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
/// From this depth on, median splits guarantee the depth limit.
constexpr int kLastSahDepth = int{gpu::MAX_BVH_DEPTH} - gpu::REF_COUNT_SHIFT;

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

class Builder {
 public:
  Builder(std::span<Item> items, const BvhConfig& config)
      : items_(items), config_(config), scratch_nodes_(std::make_unique_for_overwrite<ScratchNodes>(items.size())) {}

  /// A node is stored at the index of its split position. That index is unique, so threads need no synchronization and
  /// the tree is deterministic.
  std::uint32_t build(const Range& range, int depth) {
    const auto first = static_cast<std::uint32_t>(range.items.data() - items_.data());
    const auto left_count = partition(range, depth);
    if (left_count == 0) {
      return config_.first_leaf + first + (static_cast<std::uint32_t>(range.items.size() - 1) << gpu::REF_COUNT_SHIFT);
    }
    auto& node = scratch_nodes_[first + left_count];
    const auto build_child = [&](int child) {
      const auto part = measure(child == 0 ? range.items.first(left_count) : range.items.subspan(left_count));
      for (int axis = 0; axis < 3; ++axis) {
        node.spans[axis][2 * child] = part.box.low[axis];
        node.spans[axis][2 * child + 1] = part.box.high[axis];
      }
      node.children[child] = build(part, depth + 1);
    };
    if (range.items.size() < kParallelItems) {
      build_child(0);
      build_child(1);
    } else {
      tbb::parallel_invoke([&] { build_child(0); }, [&] { build_child(1); });
    }
    return first + left_count;
  }

  /// Copies a built subtree to the output in depth-first order, and returns its new `NodeRef`.
  std::uint32_t compact(std::uint32_t ref, std::vector<gpu::BvhNode>& nodes) const {
    if (ref >= REF_TRIANGLES) return ref;
    const auto index = static_cast<std::uint32_t>(nodes.size());
    const auto& scratch = scratch_nodes_[ref];
    nodes.push_back({.spans = {scratch.spans[0], scratch.spans[1], scratch.spans[2]}});
    for (int child = 0; child < 2; ++child) {
      const auto child_link = compact(scratch.children[child], nodes);
      nodes[index].children[child] = child_link;
    }
    return index;
  }

 private:
  using ScratchNodes = gpu::BvhNode[];  // NOLINT(modernize-avoid-c-arrays): a vector would write every page up front.

  /// Partitions the primitives and returns the size of the left part; zero makes a leaf.
  [[nodiscard]] std::uint32_t partition(const Range& range, int depth) const {
    const auto count = static_cast<std::uint32_t>(range.items.size());
    if (count == 1 || config_.stop.stop_requested()) return 0;
    const Binning binning(range);
    const auto split = depth < kLastSahDepth ? best_sah_split(range, binning) : Split{};
    const bool fits = std::ssize(range.items) <= config_.max_leaf_size;
    if (fits && split.cost >= range.box.half_area() * (static_cast<float>(count) - config_.step_cost)) return 0;
    if (split.first_right_bin == 0) return count / 2;
    const auto right = std::partition(range.items.begin(), range.items.end(), [&](const Item& item) {
      return binning.bins_of(item)[split.axis] < split.first_right_bin;
    });
    return static_cast<std::uint32_t>(right - range.items.begin());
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

void require_leaves_fit(size_t count) {
  if (count > gpu::REF_INDEX_MASK)
    fail("the scene is too large: it has more than {} triangles or CSG cells", int{gpu::REF_INDEX_MASK});
}

Bvh build_bvh(std::span<const FloatBox> boxes, const BvhConfig& config, std::vector<gpu::BvhNode>& nodes) {
  if (boxes.empty()) return {};
  require_leaves_fit(boxes.size());
  std::vector<Item> items;
  items.reserve(boxes.size());
  for (const auto& box : boxes) {
    const float size = glm::length(box.high - box.low);
    items.push_back({{{box.low, size}, {box.high, size}}, static_cast<std::uint32_t>(items.size())});
  }

  if (items.size() > nodes.capacity()) nodes.reserve(nodes.size() + items.size());
  Builder builder(items, config);
  const auto scratch = builder.build(measure(items), 0);
  throw_if_stopped(config.stop);
  Bvh bvh{builder.compact(scratch, nodes), std::vector<std::uint32_t>(items.size())};
  std::ranges::transform(items, bvh.order.begin(), &Item::index);
  return bvh;
}

}  // namespace kerf
