// The arithmetic throughput probes, and the launch overhead probe.
#include <algorithm>
#include <array>
#include <cmath>

#include "device/work_size.hpp"
#include "lab/probes/context.hpp"
#include "util/timing.hpp"

namespace kerf::lab {
namespace {

constexpr WorkSize kItemsToFill{.per_cpu_thread = 1024, .per_gpu_lane = 64};

struct Function {
  const char* name;
  double (*exact)(double);
  double low, high;
};

constexpr std::array<Function, 3> kFunctions{{{"sin", [](double x) { return std::sin(x); }, -3, 3},
                                              {"exp", [](double x) { return std::exp(x); }, -8, 8},
                                              {"log", [](double x) { return std::log(x); }, 0.01, 100}}};

Probe time_function(ProbeContext& context, const Function& function, bool native) {
  constexpr int kRounds = 256;
  constexpr float kStep = 0x1p-12F;
  constexpr size_t kSpotChecks = 64;
  std::vector<float> inputs(kItemsToFill.on(context.device.info()));
  for (size_t i = 0; i < inputs.size(); ++i) {
    inputs[i] = static_cast<float>(
        std::lerp(function.low, function.high, static_cast<double>(i) / static_cast<double>(inputs.size())));
  }
  const Buffer<float> starts(context.device, inputs);
  const Buffer<float> means(context.device, inputs.size());
  auto kernel =
      context.kernel("mean_of_function", fmt::format("-DFUNCTION={}{}", native ? "native_" : "", function.name));
  const auto largest_error = [&](int rounds, size_t stride) {
    const auto found = context.contents(means);
    double largest = 0;
    for (size_t i = 0; i < inputs.size(); i += stride) {
      double mean = 0;
      for (int round = 0; round < rounds; ++round)
        mean += function.exact(inputs[i] + static_cast<float>(round) * kStep) / rounds;
      largest =
          std::max(std::isfinite(found[i]) ? std::abs(found[i] - mean) / std::max(std::abs(mean), 1.0) : 1, largest);
    }
    return largest;
  };
  const double time = context.median_ms(kernel.with(starts, kStep, kRounds, means), inputs.size());
  const double timed_error = largest_error(kRounds, inputs.size() / kSpotChecks);
  context.queue.run(kernel.with(starts, kStep, 1, means), {inputs.size()}, kernel.fitted(ProbeContext::kGroup), {});
  const double error = largest_error(1, 1);
  // OpenCL allows these functions 4 ulps and the native ones any error, so only a gross error is invalid.
  return {.value = 1e-6 * static_cast<double>(inputs.size()) * kRounds / time,
          .unit = "G values/s",
          .valid = native ? std::max(timed_error, error) < 0.1 : timed_error < 1e-3 && error < 0x1p-21,
          .error = error};
}

}  // namespace

std::vector<Probe> probe_flops(ProbeContext& context) {
  // As in `kernels/probes/multiply_add.cl`.
  constexpr int kChains = 8;
  constexpr int kLanes = 16;
  constexpr int kRounds = 1024;
  const Buffer<float> sums(context.device, kItemsToFill.on(context.device.info()));
  const double time = context.median_ms(context.kernel("multiply_add").with(1.0F, 2.0F, kRounds, sums), sums.size());
  // Each lane starts at its own number plus its work-item's, modulo 64, and gains 2 a round.
  constexpr int kValues = kChains * kLanes;
  constexpr int kSum = kValues * (kValues - 1) / 2 + kValues * 2 * kRounds;
  const auto found = context.contents(sums);
  bool valid = true;
  for (size_t i = 0; i < found.size(); ++i) valid &= found[i] == static_cast<float>(kSum + kValues * (i % 64));
  return {{"flops", 2e-6 * static_cast<double>(sums.size()) * kValues * kRounds / time, "GFLOP/s", valid}};
}

std::vector<Probe> probe_math(ProbeContext& context) {
  std::vector<Probe> probes;
  for (const auto& function : kFunctions) {
    for (const bool native : {false, true}) {
      probes.push_back(attempt(fmt::format("math.{}.{}", function.name, native ? "native" : "precise"),
                               [&] { return time_function(context, function, native); }));
    }
  }
  return probes;
}

std::vector<Probe> probe_launch(ProbeContext& context) {
  const Buffer<int> count(context.device, std::vector{0});
  auto kernel = context.kernel("count_launch");
  kernel.with(count);
  int launches = 0;
  const auto launch = [&] {
    ++launches;
    return context.queue.run(kernel, {1}, {1}, {}).milliseconds();
  };
  const double on_device = context.median_ms(launch);
  const double round_trip = context.median_ms([&] {
    const Stopwatch stopwatch;
    launch();
    return stopwatch.milliseconds();
  });
  const bool valid = context.contents(count)[0] == launches;
  return {{"launch", 1e3 * on_device, "us", valid}, {"launch.round_trip", 1e3 * round_trip, "us", valid}};
}

}  // namespace kerf::lab
