#include "lab/probes/context.hpp"

#include <algorithm>
#include <bit>

#include "util/timing.hpp"

namespace kerf::lab {
namespace {

constexpr double kWarmingMilliseconds = 20;
constexpr double kTimingMilliseconds = 50;
constexpr size_t kMinRuns = 5;

}  // namespace

Probe attempt(const std::string& name, const std::function<Probe()>& measure) try {
  auto probe = measure();
  probe.name = name;
  return probe;
} catch (const KernelRefused& refusal) {
  return {.name = name, .refusal = refusal.what()};
}

ProbeContext::ProbeContext(const Device& opened) : device(opened), queue(opened, QueueOrder::in_order) {}

const Program& ProbeContext::program(const std::string& file, const std::string& defines) {
  const ProgramSpec spec{device, default_build(device.info()), "probes/" + file + ".cl", defines};
  return programs_.try_emplace({file, defines}, spec).first->second;
}

double ProbeContext::median_ms(const std::function<double()>& run) {
  Stopwatch stopwatch;
  do {
    run();
  } while (stopwatch.milliseconds() < kWarmingMilliseconds);
  std::vector<double> times;
  for (stopwatch.lap(); times.size() < kMinRuns || stopwatch.milliseconds() < kTimingMilliseconds;)
    times.push_back(run());
  queue.forget_launches();
  return std::max(median(times), 1e-6);
}

double ProbeContext::median_ms(const Kernel& kernel, Grid grid, LocalSize local_size) {
  return median_ms([&] { return queue.run(kernel, grid, local_size, {}).milliseconds(); });
}

std::uint32_t ProbeContext::fill(const Buffer<std::uint32_t>& words) {
  const auto filler = kernel("fill").with(words, static_cast<cl_uint>(words.size()), ++fills_);
  queue.run(filler, {words.size()}, filler.fitted(kGroup), {}).wait();
  return fills_;
}

size_t ProbeContext::words_up_to(size_t count) const {
  const size_t room = std::min<size_t>(device.largest_buffer_bytes(), device.info().memory_bytes / 8);
  return std::min(device.info().type == DeviceType::cpu ? count / 8 : count,
                  std::bit_floor(room) / sizeof(std::uint32_t));
}

}  // namespace kerf::lab
