#pragma once

#include <optional>
#include <span>
#include <vector>

#include "device/buffer.hpp"
#include "device/program.hpp"

namespace kerf {

/// An enqueued command; by default one that had nothing to do.
class Event {
 public:
  Event() = default;
  /// `host_ms` stands in for the driver's own time.
  explicit Event(cl::Event handle, std::optional<double> host_ms = {})
      : handle_(std::move(handle)), host_ms_(host_ms) {}

  [[nodiscard]] bool exists() const { return handle_() != nullptr; }
  void wait() const;
  /// Waits, and returns how long the command ran on the device.
  [[nodiscard]] double milliseconds() const;
  [[nodiscard]] const cl::Event& handle() const { return handle_; }

 private:
  cl::Event handle_;
  std::optional<double> host_ms_;
};
using Events = std::vector<Event>;

double total_milliseconds(const Events& events);

/// A 1D or 2D global size.
struct Grid {
  size_t width = 0;
  size_t height = 1;
  size_t first = 0;  ///< The global offset of a 1D range.
};

/// How a queue's commands are timed. With the host's clock, each is waited for as soon as it is enqueued.
enum class Timer { profiling_events, host_clock };

/// A profiled command queue. Out of order, a command waits only for the events that it is given, so name them all.
class Queue {
 public:
  /// With the timer that the driver check has chosen.
  Queue(const Device& device, QueueOrder order);
  Queue(Device device, QueueOrder order, Timer timer);
  /// Waits, since commands may still be writing to host memory.
  ~Queue() { finish(); }
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;

  /// The grid is padded to whole work-groups, and a 1D local size runs over it row by row: kernels check their bounds.
  /// Throws, with nothing enqueued, if the device refuses the local size.
  Event run(const Kernel& kernel, Grid grid, LocalSize local, const Events& after);

  /// For a kernel that does all of its work in one group of any size.
  Event run_one_group(const Kernel& kernel, const Events& after);

  /// From item `first` on. The host's memory must stay valid until the event completes.
  template <class T>
  Event read(const Buffer<T>& buffer, std::span<T> destination, const Events& after, size_t first = 0) {
    return read_bytes(buffer.handle(), first * sizeof(T), std::as_writable_bytes(destination), after);
  }
  template <class T>
  Event write(const Buffer<T>& buffer, size_t first, std::span<const T> items, const Events& after) {
    return write_bytes(buffer.handle(), first * sizeof(T), std::as_bytes(items), after);
  }

  /// Reads tightly packed rows to rows that lie `pitch` bytes apart.
  Event read_rows(const cl::Buffer& buffer, size_t row_bytes, size_t rows, void* destination, size_t pitch,
                  const Events& after);

  /// Copies the first bytes on the device, and waits for that.
  void copy(const cl::Buffer& from, const cl::Buffer& to, size_t bytes);

  /// Fills it with zeros, and waits for that.
  template <class T>
  void clear(const Buffer<T>& buffer) {
    if (buffer.size() > 0) clear(buffer.handle(), buffer.bytes());
  }

  /// Flushes the queue, without waiting.
  void flush();
  void finish() noexcept;

  /// Waits for the commands that have not been taken yet, and returns them.
  std::vector<Launch> take_launches();
  void forget_launches() { log_.clear(); }

  [[nodiscard]] const Device& device() const { return device_; }

 private:
  Event read_bytes(const cl::Buffer& buffer, size_t offset, std::span<std::byte> destination, const Events& after);
  Event write_bytes(const cl::Buffer& buffer, size_t offset, std::span<const std::byte> bytes, const Events& after);
  void clear(const cl::Buffer& buffer, size_t bytes);
  Event logged(cl::Event event, Launch launch);
  [[noreturn]] void refuse(const Kernel& kernel, LocalSize local, cl_int status) const;

  Device device_;
  Timer timer_;
  cl::CommandQueue handle_;
  std::vector<std::pair<Event, Launch>> log_;
  std::optional<double> clock_offset_ms_;  ///< From the device's clock to the host's.
};

}  // namespace kerf
