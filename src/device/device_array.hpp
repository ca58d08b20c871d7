#pragma once

#include <utility>

#include "device/queue.hpp"
#include "util/segmented_array.hpp"

namespace kerf {

/// The device's copy of a `SegmentedArray`. An update sends only what differs from the last one.
template <class T>
class DeviceArray {
 public:
  /// Waits, and returns the bytes sent. `is_pristine` is false if kernels may have written to a segment that `items`
  /// replaces.
  size_t update(Queue& queue, SegmentedArray<T> items, bool is_pristine = true) {
    // After a failure nothing counts as resident.
    const auto old = std::exchange(resident_, {});
    const bool exists = buffer_.handle()() != nullptr;
    if (!exists || items.size() > buffer_.size() || items.size() + kSpareItems < buffer_.size() / 2) {
      // An array that has grown once gets room to grow again.
      const size_t limit = queue.device().largest_buffer_bytes() / sizeof(T);
      const size_t spare =
          exists && items.size() < limit ? std::min(items.size() / 64 + kSpareItems, limit - items.size()) : 0;
      const Buffer<T> resized(queue.device(), items.size() + spare, kSceneMemory);
      queue.copy(buffer_.handle(), resized.handle(), std::min(old.size(), items.size()) * sizeof(T));
      buffer_ = resized;
    }
    size_t bytes = 0;
    for (const auto range : items.changes_since(old, is_pristine)) {
      queue.write(buffer_, range.first, items.view(range), {}).wait();
      bytes += items.view(range).size_bytes();
    }
    resident_ = std::move(items);
    return bytes;
  }

  [[nodiscard]] cl_uint size() const { return static_cast<cl_uint>(resident_.size()); }
  [[nodiscard]] size_t bytes() const { return resident_.size() * sizeof(T); }
  [[nodiscard]] const cl::Buffer& handle() const { return buffer_.handle(); }

 private:
  static constexpr size_t kSpareItems = 64;

  Buffer<T> buffer_;
  SegmentedArray<T> resident_;
};

}  // namespace kerf
