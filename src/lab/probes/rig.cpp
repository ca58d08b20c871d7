#include "lab/probes/rig.hpp"

#include <algorithm>
#include <bit>

#include "base/timing.hpp"

namespace kerf::lab {
namespace {

constexpr double kWarmingMilliseconds = 20;
constexpr double kTimingMilliseconds = 50;
constexpr size_t kFewestRuns = 5;

}  // namespace

Rig::Rig(const Device& opened)
    : device(opened),
      group{static_cast<int>(std::bit_floor(std::min<size_t>(256, opened.info().max_work_group_size)))},
      program(opened, default_build(opened.info()), "probes.cl", fmt::format("-DGROUP={}", group.x)),
      queue(opened, QueueOrder::in_order) {}

double Rig::median_ms(const std::function<double()>& run) {
  Stopwatch stopwatch;
  do {
    run();
  } while (stopwatch.milliseconds() < kWarmingMilliseconds);
  std::vector<double> times;
  for (stopwatch.lap(); times.size() < kFewestRuns || stopwatch.milliseconds() < kTimingMilliseconds;)
    times.push_back(run());
  queue.forget_launches();
  return std::max(median(times), 1e-6);
}

double Rig::median_ms(const Kernel& kernel, Grid grid, LocalSize local_size) {
  return median_ms([&] { return queue.run(kernel, grid, local_size, {}).milliseconds(); });
}

std::uint32_t Rig::fill(const Buffer<std::uint32_t>& words) {
  queue.run(program.kernel("fill").with(words, static_cast<cl_uint>(words.size()), ++fills_), {words.size()}, group, {})
      .wait();
  return fills_;
}

size_t Rig::words_up_to(size_t count) const {
  const size_t room = std::min<size_t>(device.largest_buffer_bytes(), device.info().memory_bytes / 8);
  return std::min(device.info().type == DeviceType::cpu ? count / 8 : count,
                  std::bit_floor(room) / sizeof(std::uint32_t));
}

}  // namespace kerf::lab
