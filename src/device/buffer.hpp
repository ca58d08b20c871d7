#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "device/device.hpp"

namespace kerf {

/// The flags for arrays that rays read at random. On a CPU they get huge pages, like any buffer with contents.
constexpr cl_mem_flags kSceneMemory = CL_MEM_READ_WRITE;

/// `contents` may be null.
cl::Buffer allocate(const Device& device, size_t bytes, const void* contents, cl_mem_flags flags = 0);

cl::Image2D square_image(const Device& device, size_t side, const float* rgba);

/// An array in device memory. It may be empty.
template <class T>
class Buffer {
 public:
  Buffer() = default;
  Buffer(const Device& device, size_t size, cl_mem_flags flags = 0)
      : handle_(allocate(device, size * sizeof(T), nullptr, flags)), size_(size) {}
  Buffer(const Device& device, std::span<const T> items)
      : handle_(allocate(device, items.size_bytes(), items.data())), size_(items.size()) {}
  Buffer(const Device& device, const std::vector<T>& items) : Buffer(device, std::span(items)) {}

  /// Makes room for so many items. If it has to grow, its contents are lost.
  void reserve(const Device& device, size_t size) {
    if (size > size_) *this = {device, size};
  }

  [[nodiscard]] size_t size() const { return size_; }
  [[nodiscard]] size_t bytes() const { return size_ * sizeof(T); }
  [[nodiscard]] const cl::Buffer& handle() const { return handle_; }

 private:
  cl::Buffer handle_;
  size_t size_ = 0;
};

/// Host memory that the device can write to directly, several times faster than to pageable memory.
class PinnedMemory {
 public:
  PinnedMemory(const Device& device, size_t bytes);
  ~PinnedMemory();
  PinnedMemory(const PinnedMemory&) = delete;
  PinnedMemory& operator=(const PinnedMemory&) = delete;

  [[nodiscard]] std::span<std::byte> bytes() const { return bytes_; }

 private:
  cl::CommandQueue queue_;
  cl::Buffer buffer_;
  std::span<std::byte> bytes_;
};

}  // namespace kerf
