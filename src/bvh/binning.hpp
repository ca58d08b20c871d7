// The binned SAH (Wald 2007), on four axes: the centroid's three, and the primitive's size. Splitting by size separates
// a floor or walls from the small primitives that they overlap, which no plane can.
#pragma once

#include <bit>
#include <limits>

#include "bvh/builder.hpp"
#include "bvh/lanes.hpp"

namespace kerf::binning {

/// Passes over fewer items than this take one thread.
constexpr size_t kParallelPass = 1 << 16;

struct Box4 {
  Float4 low, high;

  static Box4 empty() {
    constexpr float kFar = std::numeric_limits<float>::max();
    return {kFar, -kFar};
  }
  void add(const Box4& other) {
    low = min(low, other.low);
    high = max(high, other.high);
  }
  [[nodiscard]] float half_area() const {
    const auto size = high - low;
    return size[0] * (size[1] + size[2]) + size[1] * size[2];
  }
};

/// A primitive. The fourth lanes of its box hold its size and its index.
struct Item {
  /// Keeps the bits of an index from being a denormal number, with which arithmetic is slow.
  static constexpr std::uint32_t kIndexBias = 1U << 30;
  Box4 box;

  static Item of(const FloatBox& box, std::uint32_t index) {
    return {{Float4{box.low.x, box.low.y, box.low.z, glm::length(box.high - box.low)},
             Float4{box.high.x, box.high.y, box.high.z, std::bit_cast<float>(index + kIndexBias)}}};
  }
  [[nodiscard]] std::uint32_t index() const { return std::bit_cast<std::uint32_t>(box.high[3]) - kIndexBias; }
  /// Twice its centroid, and its size.
  [[nodiscard]] Float4 key() const { return box.low + box.high * Float4{1, 1, 1, 0}; }
};

/// Items, with the bounds of their boxes and of their keys.
struct Range {
  std::span<Item> items;
  Box4 box = Box4::empty(), keys = Box4::empty();
};

Range measure(std::span<Item> items);

struct Split {
  int axis = 0;
  float low = 0, scale = 0;   ///< From a key to its bin.
  float first_right_bin = 0;  ///< Zero to halve the items as they lie.
  float cost = std::numeric_limits<float>::infinity();

  [[nodiscard]] bool is_left(const Item& item) const {
    const float key = item.box.low[axis] + (axis == 3 ? 0 : item.box.high[axis]);
    return (key - low) * scale < first_right_bin;
  }
};

/// `cost` sums each side's half area times its items. With `may_sample`, a large range is judged by a sample.
Split best_split(const Range& range, bool may_sample);

}  // namespace kerf::binning
