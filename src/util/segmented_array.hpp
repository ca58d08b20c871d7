#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <vector>

namespace kerf {

/// The index that the next item of `items` will have.
std::uint32_t next_index(const auto& items) { return static_cast<std::uint32_t>(items.size()); }

/// A pointer to a member that keeps its owner alive.
template <class T>
std::shared_ptr<const T> member_of(const auto& owner, const T& member) {
  return {owner, &member};
}

/// An array made of shared, immutable segments, so that two versions of it store what they have in common once, and
/// can be compared without reading that. There may be gaps between segments.
template <class T>
class SegmentedArray {
 public:
  using Items = std::shared_ptr<const std::vector<T>>;
  struct Segment {
    size_t first, end;
    Items items;
  };
  struct Range {
    size_t first, end;
  };

  SegmentedArray() = default;
  explicit SegmentedArray(std::vector<T> items) { append(std::move(items)); }
  explicit SegmentedArray(const Items& items) { append(items); }

  /// `items` may be null. `first` must not be less than the size.
  void append(const Items& items, size_t first) {
    if (items && !items->empty()) segments_.push_back({first, first + items->size(), items});
  }
  void append(const Items& items) { append(items, size()); }
  void append(std::vector<T> items) { append(std::make_shared<const std::vector<T>>(std::move(items))); }

  /// Replaces the first segment with as many other items.
  void replace_front(std::vector<T> items) {
    segments_.front().items = std::make_shared<const std::vector<T>>(std::move(items));
  }

  [[nodiscard]] size_t size() const { return empty() ? 0 : segments_.back().end; }
  [[nodiscard]] bool empty() const { return segments_.empty(); }
  [[nodiscard]] const std::vector<Segment>& segments() const { return segments_; }

  /// The first that ends after `index`.
  [[nodiscard]] auto segment_at(size_t index) const {
    return std::ranges::upper_bound(segments_, index, {}, &Segment::end);
  }

  const T& operator[](size_t index) const {
    const auto segment = segment_at(index);
    return (*segment->items)[index - segment->first];
  }

  /// With zeros for the gaps.
  [[nodiscard]] std::vector<T> copy(Range range) const {
    std::vector<T> items(range.end - range.first);
    for (auto segment = segment_at(range.first); segment != segments_.end() && segment->first < range.end; ++segment) {
      const size_t first = std::max(range.first, segment->first);
      std::copy_n(&(*segment->items)[first - segment->first], std::min(range.end, segment->end) - first,
                  &items[first - range.first]);
    }
    return items;
  }

  /// Of a range within one segment.
  [[nodiscard]] std::span<const T> view(Range range) const { return {&(*this)[range.first], range.end - range.first}; }

  /// Ranges, each within a segment, that cover all that differs from `old`. A segment that the two do not share is
  /// compared block by block or, without `compares_bytes`, counts as different.
  [[nodiscard]] std::vector<Range> changes_since(const SegmentedArray& old, bool compares_bytes = true) const {
    constexpr size_t kBlock = 4096 / sizeof(T);
    std::vector<Range> changes;
    for (const auto& segment : segments_) {
      const auto same = old.segment_at(segment.first);
      if (same != old.segments_.end() && same->first == segment.first && same->items == segment.items) continue;
      for (size_t first = segment.first; first < segment.end; first += kBlock) {
        const size_t end = std::min(first + kBlock, segment.end);
        if (compares_bytes && old.holds({first, end}, &(*segment.items)[first - segment.first])) continue;
        const bool extends = first > segment.first && !changes.empty() && changes.back().end == first;
        (extends ? changes.back() : changes.emplace_back(Range{first})).end = end;
      }
    }
    return changes;
  }

 private:
  [[nodiscard]] bool holds(Range range, const T* items) const {
    const auto segment = segment_at(range.first);
    return segment != segments_.end() && segment->first <= range.first && segment->end >= range.end &&
           std::memcmp(&(*this)[range.first], items, (range.end - range.first) * sizeof(T)) == 0;
  }

  std::vector<Segment> segments_;
};

}  // namespace kerf
