#include "device/queue.hpp"

#include <chrono>
#include <utility>

#include "device/driver_check.hpp"
#include "device/local_size.hpp"
#include "util/timing.hpp"

namespace kerf {
namespace {

/// The driver's local size must divide the global size, so that is padded to a multiple of many sizes.
constexpr size_t kDriversTile = 16;

size_t round_up(size_t value, size_t step) { return (value + step - 1) / step * step; }

std::pair<cl::NDRange, cl::NDRange> ranges_of(Grid grid, LocalSize local) {
  if (local.x == 0) {
    if (grid.height == 1) return {{round_up(grid.width, kDriversTile * kDriversTile)}, cl::NullRange};
    return {{round_up(grid.width, kDriversTile), round_up(grid.height, kDriversTile)}, cl::NullRange};
  }
  if (local.y == 0 || grid.height == 1) {
    return {{round_up(grid.width * grid.height, work_items(local))}, {work_items(local)}};
  }
  const cl::NDRange group(local.x, local.y);
  return {{round_up(grid.width, local.x), round_up(grid.height, local.y)}, group};
}

std::vector<cl::Event> handles_of(const Events& events) {
  std::vector<cl::Event> handles;
  for (const auto& event : events) {
    if (event.exists()) handles.push_back(event.handle());
  }
  return handles;
}

}  // namespace

void Event::wait() const {
  if (exists()) checked("running on the device", [&] { handle_.wait(); });
}

double Event::milliseconds() const {
  if (!exists()) return 0;
  if (host_ms_) return *host_ms_;
  wait();
  return checked("profiling", [&] {
    const auto start = handle_.getProfilingInfo<CL_PROFILING_COMMAND_START>();
    return 1e-6 * static_cast<double>(handle_.getProfilingInfo<CL_PROFILING_COMMAND_END>() - start);
  });
}

double total_milliseconds(const Events& events) {
  double total = 0;
  for (const auto& event : events) total += event.milliseconds();
  return total;
}

Queue::Queue(const Device& device, QueueOrder order)
    : Queue(device, order, check_driver(device.info()).has_profiling ? Timer::profiling_events : Timer::host_clock) {}

Queue::Queue(Device device, QueueOrder order, Timer timer) : device_(std::move(device)), timer_(timer) {
  const cl_command_queue_properties properties =
      CL_QUEUE_PROFILING_ENABLE | (order == QueueOrder::out_of_order ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0);
  handle_ =
      checked("creating a queue", [&] { return cl::CommandQueue(device_.context(), device_.handle(), properties); });
}

void Queue::clear(const cl::Buffer& buffer, size_t bytes) {
  checked("wiping a buffer", [&] {
    handle_.enqueueFillBuffer(buffer, cl_uint{0}, 0, bytes);
    handle_.finish();
  });
}

void Queue::copy(const cl::Buffer& from, const cl::Buffer& to, size_t bytes) {
  if (bytes == 0) return;
  checked("copying a buffer", [&] {
    handle_.enqueueCopyBuffer(from, to, 0, 0, bytes);
    handle_.finish();
  });
}

void Queue::flush() {
  checked("starting commands", [&] { handle_.flush(); });
}

void Queue::finish() noexcept { clFinish(handle_()); }

Event Queue::logged(cl::Event event, Launch launch) {
  launch.device = device_.info().index;
  launch.start_ms =
      std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now().time_since_epoch()).count();
  std::optional<double> host_ms;
  if (timer_ == Timer::host_clock) {
    const Stopwatch stopwatch;
    Event(event).wait();
    host_ms = stopwatch.milliseconds();
  }
  return log_.emplace_back(Event(std::move(event), host_ms), std::move(launch)).first;
}

std::vector<Launch> Queue::take_launches() {
  std::vector<Launch> launches;
  for (auto& entry : std::exchange(log_, {})) {
    const auto& event = entry.first;
    auto& launch = launches.emplace_back(std::move(entry.second));
    launch.milliseconds = event.milliseconds();
    if (timer_ == Timer::host_clock) continue;
    const auto device_ms = [&](cl_profiling_info moment) {
      cl_ulong nanoseconds = 0;
      checked("profiling", [&] { event.handle().getProfilingInfo(moment, &nanoseconds); });
      return 1e-6 * static_cast<double>(nanoseconds);
    };
    if (!clock_offset_ms_) clock_offset_ms_ = launch.start_ms - device_ms(CL_PROFILING_COMMAND_QUEUED);
    launch.start_ms = device_ms(CL_PROFILING_COMMAND_START) + *clock_offset_ms_;
  }
  return launches;
}

Event Queue::run_one_group(const Kernel& kernel, const Events& after) {
  const auto group = kernel.fitted({256});
  return run(kernel, {work_items(group)}, group, after);
}

Event Queue::run(const Kernel& kernel, Grid grid, LocalSize local, const Events& after) {
  const auto waits = handles_of(after);
  cl::Event event;
  if (local.x < 0 || local.y < 0 || work_items(local) > device_.info().max_work_group_size) {
    refuse(kernel, local, CL_INVALID_WORK_GROUP_SIZE);
  }
  // Most drivers reject an empty launch.
  if (grid.width * grid.height == 0) return {};
  // NVIDIA reports a limit of 256 for every kernel, so only the launch can tell whether a size works.
  const auto [global, group] = ranges_of(grid, local);
  try {
    handle_.enqueueNDRangeKernel(kernel.handle(), grid.first > 0 ? cl::NDRange(grid.first) : cl::NullRange, global,
                                 group, &waits, &event);
  } catch (const cl::Error& error) {
    refuse(kernel, local, error.err());
  }
  return logged(event, {.name = kernel.name(), .work_items = grid.width * grid.height, .local_size = local});
}

void Queue::refuse(const Kernel& kernel, LocalSize local, cl_int status) const {
  const auto& device = device_.info();
  if (work_items(local) > device.max_work_group_size) {
    throw KernelRefused(fmt::format("local size {} is {} work-items; {} allows {}", to_string(local), work_items(local),
                                    device.name, device.max_work_group_size));
  }
  throw KernelRefused(fmt::format("{} cannot run {} with local size {}: {}", device.name, kernel.name(),
                                  to_string(local), describe_status(status)));
}

Event Queue::read_bytes(const cl::Buffer& buffer, size_t offset, std::span<std::byte> destination,
                        const Events& after) {
  if (destination.empty()) return {};
  const auto waits = handles_of(after);
  cl::Event event;
  checked("reading from the device", [&] {
    handle_.enqueueReadBuffer(buffer, CL_FALSE, offset, destination.size(), destination.data(), &waits, &event);
    handle_.flush();
  });
  return logged(event, {"read"});
}

Event Queue::write_bytes(const cl::Buffer& buffer, size_t offset, std::span<const std::byte> bytes,
                         const Events& after) {
  if (bytes.empty()) return {};
  const auto waits = handles_of(after);
  cl::Event event;
  checked("writing to the device",
          [&] { handle_.enqueueWriteBuffer(buffer, CL_FALSE, offset, bytes.size(), bytes.data(), &waits, &event); });
  return logged(event, {"write"});
}

Event Queue::read_rows(const cl::Buffer& buffer, size_t row_bytes, size_t rows, void* destination, size_t pitch,
                       const Events& after) {
  if (pitch == row_bytes) return read_bytes(buffer, 0, {static_cast<std::byte*>(destination), row_bytes * rows}, after);
  const auto waits = handles_of(after);
  cl::Event event;
  checked("reading from the device", [&] {
    const std::array<size_t, 3> origin{};
    const std::array<size_t, 3> region{row_bytes, rows, 1};
    handle_.enqueueReadBufferRect(buffer, CL_FALSE, origin, origin, region, row_bytes, 0, pitch, 0, destination, &waits,
                                  &event);
    handle_.flush();
  });
  return logged(event, {"read"});
}

}  // namespace kerf
