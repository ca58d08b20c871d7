#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

namespace kerf::solid {

/// Union-find, with path halving. The root of a set is its least item.
class DisjointSets {
 public:
  explicit DisjointSets(size_t count) : parent_(count) { std::iota(parent_.begin(), parent_.end(), 0); }

  std::uint32_t root_of(std::uint32_t item) {
    while (parent_[item] != item) item = parent_[item] = parent_[parent_[item]];
    return item;
  }

  void join(std::uint32_t a, std::uint32_t b) {
    const auto [low, high] = std::minmax({root_of(a), root_of(b)});
    parent_[high] = low;
  }

 private:
  std::vector<std::uint32_t> parent_;
};

}  // namespace kerf::solid
