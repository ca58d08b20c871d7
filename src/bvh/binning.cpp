#include "bvh/binning.hpp"

#include <tbb/parallel_invoke.h>

#include <algorithm>
#include <array>

namespace kerf::binning {
namespace {

constexpr int kAxes = 4;
constexpr int kMaxBins = 16;
/// So many items place a split about as well as all do.
constexpr size_t kSampledItems = 512;
/// A sample may miss a primitive whose size is more than this share of its range's, and that one would matter.
constexpr float kLargeShare = 0.125F;

/// One bin on each axis.
struct Bin {
  std::array<Box4, kAxes> boxes;
  Int4 counts;

  static Bin empty() { return {{Box4::empty(), Box4::empty(), Box4::empty(), Box4::empty()}, Int4{}}; }
  void add(const Bin& other) {
    for (int axis = 0; axis < kAxes; ++axis) boxes[axis].add(other.boxes[axis]);
    for (int axis = 0; axis < kAxes; ++axis) counts[axis] += other.counts[axis];
  }
  /// Infinite where it is empty.
  [[nodiscard]] Float4 costs() const {
    const auto size = [&](int axis) { return boxes[axis].high - boxes[axis].low; };
    const auto a = size(0);
    const auto b = size(1);
    const auto c = size(2);
    const auto d = size(3);
    const Float4 x{a[0], b[0], c[0], d[0]};
    const Float4 y{a[1], b[1], c[1], d[1]};
    const Float4 z{a[2], b[2], c[2], d[2]};
    const auto items = Float4::of(counts);
    return where_less(0, items, (x * (y + z) + y * z) * items, std::numeric_limits<float>::infinity());
  }
};
using Bins = std::array<Bin, kMaxBins>;

class Binning {
 public:
  explicit Binning(const Range& range)
      : count_(static_cast<int>(std::min<size_t>(kMaxBins, range.items.size() / 4 + 4))), low_(range.keys.low) {
    const auto size = range.keys.high - low_;
    scale_ = 0.999F * static_cast<float>(count_) / max(size, 1e-30F);
  }

  /// By one item in every `stride`.
  [[nodiscard]] Split best_split(std::span<const Item> items, size_t stride) const {
    Bins bins;
    fill(items, stride, bins);
    std::array<Float4, kMaxBins> right_costs;
    auto side = Bin::empty();
    for (int bin = count_ - 1; bin > 0; --bin) {
      side.add(bins[bin]);
      right_costs[bin] = side.costs();
    }
    Split best;
    Float4 least = best.cost;
    Float4 first_right_bins = 0;
    side = Bin::empty();
    for (int bin = 1; bin < count_; ++bin) {
      side.add(bins[bin - 1]);
      const auto costs = side.costs() + right_costs[bin];
      first_right_bins = where_less(costs, least, static_cast<float>(bin), first_right_bins);
      least = min(costs, least);
    }
    for (int axis = 0; axis < kAxes; ++axis) {
      if (least[axis] < best.cost) best = {axis, low_[axis], scale_[axis], first_right_bins[axis], least[axis]};
    }
    best.cost *= static_cast<float>(stride);
    return best;
  }

 private:
  void fill(std::span<const Item> items, size_t stride, Bins& bins) const {
    if (items.size() >= kParallelPass * stride) return fill_in_parallel(items, stride, bins);
    std::fill_n(bins.begin(), count_, Bin::empty());
    for (size_t i = 0; i < items.size(); i += stride) {
      const Item item = items[i];
      const auto indices = ((item.key() - low_) * scale_).truncate();
      for (int axis = 0; axis < kAxes; ++axis) {
        bins[indices[axis]].boxes[axis].add(item.box);
        ++bins[indices[axis]].counts[axis];
      }
    }
  }

  void fill_in_parallel(std::span<const Item> items, size_t stride, Bins& bins) const {
    Bins others;
    tbb::parallel_invoke([&] { fill(items.first(items.size() / 2), stride, bins); },
                         [&] { fill(items.subspan(items.size() / 2), stride, others); });
    for (int bin = 0; bin < count_; ++bin) bins[bin].add(others[bin]);
  }

  int count_;
  Float4 low_, scale_;
};

}  // namespace

Range measure(std::span<Item> items) {
  auto box = Box4::empty();
  auto keys = Box4::empty();
  if (items.size() < kParallelPass) {
    for (const auto& item : items) {
      box.add(item.box);
      keys.add({item.key(), item.key()});
    }
    return {items, box, keys};
  }
  std::array<Range, 2> halves;
  tbb::parallel_invoke([&] { halves[0] = measure(items.first(items.size() / 2)); },
                       [&] { halves[1] = measure(items.subspan(items.size() / 2)); });
  halves[0].box.add(halves[1].box);
  halves[0].keys.add(halves[1].keys);
  return {items, halves[0].box, halves[0].keys};
}

Split best_split(const Range& range, bool may_sample) {
  // A third of all ranges are pairs. Any split is then the same.
  if (range.items.size() == 2) return {.cost = range.items[0].box.half_area() + range.items[1].box.half_area()};
  const Binning binning(range);
  const auto size = range.box.high - range.box.low;
  const size_t count = range.items.size();
  if (may_sample && count >= 2 * kSampledItems &&
      range.keys.high[3] < kLargeShare * std::max({size[0], size[1], size[2]})) {
    // The stride is odd, so that it does not keep to one triangle of each quad.
    const auto split = binning.best_split(range.items, std::min<size_t>(count / kSampledItems, 64) | 1);
    if (split.first_right_bin != 0) return split;
  }
  return binning.best_split(range.items, 1);
}

}  // namespace kerf::binning
