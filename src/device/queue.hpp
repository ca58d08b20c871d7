#pragma once

#include <span>
#include <vector>

#include "device/buffer.hpp"
#include "device/program.hpp"

namespace kerf {

/// An enqueued command; by default one that had nothing to do.
class Event {
 public:
  Event() = default;
  explicit Event(cl::Event handle) : handle_(std::move(handle)) {}

  void wait() const;
  /// Waits, and returns how long the command ran on the device.
  [[nodiscard]] double milliseconds() const;
  [[nodiscard]] const cl::Event& handle() const { return handle_; }

 private:
  cl::Event handle_;
};
using Events = std::vector<Event>;

/// Work-items in a row, or in a picture.
struct Grid {
  size_t width = 0;
  size_t height = 1;
};

/// A profiled command queue. Out of order, a command waits only for the events that it is given, so name them all.
class Queue {
 public:
  Queue(Device device, QueueOrder order);
  /// Waits, since commands may still be writing to host memory.
  ~Queue() { finish(); }
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;

  /// The grid is padded to whole work-groups, and a 1D local size runs over it row by row: kernels check their bounds.
  /// Throws, with nothing enqueued, if the device refuses the local size.
  Event run(const Kernel& kernel, Grid grid, LocalSize local, const Events& after);

  /// `destination` must stay valid until the event is over.
  template <class T>
  Event read(const Buffer<T>& buffer, std::span<T> destination, const Events& after) {
    return read_rows(buffer.handle(), destination.size_bytes(), 1, destination.data(), destination.size_bytes(), after);
  }

  /// Reads tightly packed rows to rows that lie `pitch` bytes apart.
  Event read_rows(const cl::Buffer& buffer, size_t row_bytes, size_t rows, void* destination, size_t pitch,
                  const Events& after);

  void finish() noexcept;

 private:
  [[noreturn]] void refuse(const Kernel& kernel, LocalSize local, cl_int status) const;

  Device device_;
  cl::CommandQueue handle_;
};

}  // namespace kerf
