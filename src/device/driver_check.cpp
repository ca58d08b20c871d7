#include "device/driver_check.hpp"

#include <fmt/ranges.h>

#include <array>
#include <cmath>
#include <limits>
#include <map>
#include <mutex>
#include <nlohmann/json.hpp>
#include <numbers>
#include <utility>

#include "device/queue.hpp"
#include "device/source.hpp"
#include "types.h"
#include "util/cache.hpp"
#include "util/timing.hpp"

namespace kerf {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DriverCheck, fallbacks, findings, faults, has_profiling)

namespace {

constexpr size_t kArguments = 256;
constexpr LocalSize kCheckGroup{64};
constexpr double kUlp = 0x1p-23;
constexpr float kInfinity = std::numeric_limits<float>::infinity();

/// A function of `kernels/driver_check.cl`, and the accuracy that kerf needs of it.
struct KnownAnswer {
  cl_uint function;
  const char* name;
  const char* fallback;  ///< The macro that selects a precise form, or null.
  double (*exact)(double x, double y);
  double low, high;  ///< The range of x. It is sampled geometrically if it is positive.
  double tolerance;  ///< Relative to the answer, or to `floor` if that is larger.
  double floor = 0;
  std::vector<float> special;  ///< More values of x, at which the kernels rely on an infinity, a NaN or a zero.
};

double to_test_shape(double x, double speed) { return (1 + x) / speed; }

// Intersections allow 8 ulps (ROUNDING_ERROR) for a few operations together. Exponentials only weigh light.
const std::vector<KnownAnswer>& known_answers() {
  using X = double;
  constexpr double kPi = std::numbers::pi;
  constexpr auto kDivision = "PRECISE_DIVISION";
  constexpr auto kRoots = "PRECISE_ROOTS";
  constexpr auto kSines = "PRECISE_SINES";
  constexpr auto kExponentials = "PRECISE_EXPONENTIALS";
  static const std::vector<KnownAnswer> kAll{
      {gpu::CHECK_RECIP,
       "recip",
       kDivision,
       [](X x, X) { return 1 / x; },
       1e-24,
       1e24,
       3 * kUlp,
       0,
       {0.0F, -0.0F, kInfinity}},
      {gpu::CHECK_DIVIDE,
       "divide",
       kDivision,
       [](X x, X y) { return y / x; },
       1e-24,
       1e24,
       3 * kUlp,
       0,
       {0.0F, -3, kInfinity}},
      {gpu::CHECK_SQRT, "sqrt", kRoots, [](X x, X) { return std::sqrt(x); }, 1e-36, 1e36, 3 * kUlp, 0, {0, -1}},
      {gpu::CHECK_RSQRT, "rsqrt", kRoots, [](X x, X) { return 1 / std::sqrt(x); }, 1e-36, 1e36, 3 * kUlp},
      {gpu::CHECK_SIN, "sin", kSines, [](X x, X) { return std::sin(x); }, -kPi, kPi, 8 * kUlp, 1},
      {gpu::CHECK_COS, "cos", kSines, [](X x, X) { return std::cos(x); }, -kPi, kPi, 8 * kUlp, 1},
      {gpu::CHECK_EXP, "exp", kExponentials, [](X x, X) { return std::exp(x); }, -20, 0, 1e-5, 1e-9, {0, -100, -1e30F}},
      {gpu::CHECK_EXP2, "exp2", kExponentials, [](X x, X) { return std::exp2(x); }, -30, 0, 1e-5, 1e-9, {-200, -1e30F}},
      {gpu::CHECK_LOG, "log", kExponentials, [](X x, X) { return std::log(x); }, 0x1p-24, 1, 1e-5, 0.1, {1}},
      {gpu::CHECK_MADD, "fma", "AVOID_FMA", [](X x, X y) { return x * y + x; }, 1e-12, 1e12, 2 * kUlp},
      {gpu::CHECK_PLANE, "the distance to a plane", nullptr, to_test_shape, 1e-3, 1e3, 32 * kUlp},
      {gpu::CHECK_SPHERE, "the distance to a sphere", nullptr, to_test_shape, 1e-3, 1e3, 32 * kUlp},
      {gpu::CHECK_CYLINDER, "the distance to a cylinder", nullptr, to_test_shape, 1e-3, 1e3, 32 * kUlp},
      {gpu::CHECK_PRISM, "the distance to a prism", nullptr, to_test_shape, 1e-3, 1e3, 32 * kUlp}};
  return kAll;
}

double error_of(float found, double exact, double floor) {
  if (found == exact || (std::isnan(found) && std::isnan(exact))) return 0;
  const double error = std::abs(found - exact) / std::max(std::abs(exact), floor);
  return std::isnan(error) ? kInfinity : error;
}

std::string check_source() { return assemble_source("driver_check.cl", kernels_in({})); }

/// The check's program, built with some fallbacks.
class CheckProgram {
 public:
  CheckProgram(const Device& device, const Fallbacks& fallbacks)
      : device_(device),
        program_(device, check_source(),
                 "-DHAS_TRIANGLES=0 -DHAS_QUADRICS=1 -DHAS_FACETS=1 -DHAS_TORI=0 -DHAS_MESH_OPERANDS=0 -DHAS_SOLIDS=1 "
                 "-DHAS_FLOOR=0 -DHAS_SECTION=0 -DHAS_ONE_SIDED=0 " +
                     compiler_options({}, fallbacks)),
        queue_(device, QueueOrder::in_order, Timer::profiling_events) {}

  /// Empty if it is within its tolerance.
  std::string find_mismatch(const KnownAnswer& known) {
    std::vector<glm::vec4> xs(kArguments);
    std::vector<glm::vec4> ys(kArguments);
    for (size_t i = 0; i < kArguments; ++i) {
      const double fraction = (static_cast<double>(i) + 0.37) / kArguments;
      const double x = known.low > 0 ? known.low * std::pow(known.high / known.low, fraction)
                                     : std::lerp(known.low, known.high, fraction);
      xs[i] = glm::vec4(i < known.special.size() ? known.special[i] : static_cast<float>(x));
      ys[i] = glm::vec4(static_cast<float>(0.5 + glm::fract(std::numbers::phi * static_cast<double>(i))));
    }
    const Buffer<glm::vec4> device_xs(device_, xs);
    const Buffer<glm::vec4> device_ys(device_, ys);
    std::vector<glm::vec2> answers(kArguments);
    const auto ran = run(program_.kernel("evaluate").with(known.function, device_xs, device_ys, answers_));
    queue_.read(answers_, std::span(answers), {ran}).wait();

    double worst = 0;
    for (size_t i = 0; i < kArguments; ++i) {
      const double exact = known.exact(xs[i].x, ys[i].x);
      worst = std::max({worst, error_of(answers[i].x, exact, known.floor), error_of(answers[i].y, exact, known.floor)});
    }
    if (worst <= known.tolerance) return "";
    return worst < 1 ? fmt::format("{} is off by {:.0e}", known.name, worst) : fmt::format("{} is wrong", known.name);
  }

  struct Times {
    double host_ms = kInfinity;
    double event_ms = 0;
  };

  /// The time of the fastest of a few runs.
  Times time(const char* name, int rounds) {
    constexpr int kRuns = 5;
    auto kernel = program_.kernel(name);
    Times best;
    for (int i = 0; i < kRuns; ++i) {
      const Stopwatch stopwatch;
      const double event_ms = run(kernel.with(rounds, 0.75F, answers_)).milliseconds();
      if (const double host_ms = stopwatch.milliseconds(); host_ms < best.host_ms) best = {host_ms, event_ms};
    }
    return best;
  }

 private:
  Event run(const Kernel& kernel) { return queue_.run(kernel, {kArguments}, kernel.fitted(kCheckGroup), {}); }

  const Device& device_;
  Program program_;
  Buffer<glm::vec2> answers_{device_, kArguments};
  Queue queue_;
};

void check_timing(CheckProgram& program, DriverCheck& check) {
  constexpr int kMaxRounds = 16384;
  constexpr double kEnoughMilliseconds = 3;
  // In hardware `fma` costs no more than the two operations; in software, many times as much.
  constexpr double kEmulatedFmaCost = 3;
  int rounds = 16;
  auto fused = program.time("repeat_fused", rounds);
  while (rounds < kMaxRounds && fused.host_ms < kEnoughMilliseconds) fused = program.time("repeat_fused", rounds *= 4);
  // No processor runs so many dependent operations in a tenth of a nanosecond each.
  check.has_profiling = fused.event_ms > 1e-7 * rounds;
  const auto unfused = program.time("repeat_unfused", rounds);
  const auto clock = check.has_profiling ? &CheckProgram::Times::event_ms : &CheckProgram::Times::host_ms;
  if (fused.*clock > kEmulatedFmaCost * unfused.*clock) {
    check.fallbacks.insert("AVOID_FMA");
    check.findings.emplace_back("fma is emulated");
  }
}

DriverCheck run_check(const Device& device) {
  DriverCheck check;
  std::optional<CheckProgram> program(std::in_place, device, Fallbacks());
  for (const auto& known : known_answers()) {
    if (known.fallback == nullptr) continue;
    if (const auto fault = program->find_mismatch(known); !fault.empty()) {
      check.fallbacks.insert(known.fallback);
      check.findings.push_back(fault);
    }
  }
  check_timing(*program, check);
  if (!check.fallbacks.empty()) program.emplace(device, check.fallbacks);
  for (const auto& known : known_answers()) {
    if (const auto fault = program->find_mismatch(known); !fault.empty()) check.faults.push_back(fault);
  }
  return check;
}

CacheEntry cached_check(const DeviceInfo& device) {
  return {"drivers",
          fmt::format("{}\n{}\n{}\n{}\n{}", KERF_VERSION, device.platform, device.name, device.driver, check_source())};
}

struct CheckedDevice {
  DriverCheck check;
  bool is_reported;  ///< Whether the user has been told of its fallbacks, in this run or an earlier one.
};

/// Calls `use` on the device's result, under a lock.
template <class Use>
auto with_check(const DeviceInfo& device, Use use) {
  static std::mutex mutex;
  static std::map<int, CheckedDevice> by_index;
  const std::scoped_lock lock(mutex);
  if (!by_index.contains(device.index)) {
    const auto stored = stored_driver_check(device);
    const auto check = stored ? *stored : run_check(Device(std::to_string(device.index)));
    if (!stored) cached_check(device).store(nlohmann::json(check).dump());
    by_index[device.index] = {check, stored.has_value()};
  }
  return use(by_index.at(device.index));
}

}  // namespace

std::optional<DriverCheck> stored_driver_check(const DeviceInfo& device) {
  const auto text = cached_check(device).load();
  return text.empty() ? std::nullopt : std::optional(nlohmann::json::parse(text).get<DriverCheck>());
}

DriverCheck check_driver(const DeviceInfo& device) {
  return with_check(device, [](const CheckedDevice& known) { return known.check; });
}

std::vector<std::string> describe(const DriverCheck& check, const DeviceInfo& device) {
  const auto subject = fmt::format("{} ({}, driver {})", device.name, device.platform, device.driver);
  std::vector<std::string> sentences;
  if (!check.findings.empty()) {
    sentences.push_back(
        fmt::format("{}: its fast arithmetic failed kerf's check ({}), so kerf falls back to precise forms there",
                    subject, fmt::join(check.findings, ", ")));
  }
  if (!check.has_profiling) {
    sentences.push_back(subject + ": its profiling events tell no time, so kerf times each launch by the host's clock");
  }
  if (!check.faults.empty()) {
    sentences.push_back(
        fmt::format("{}: PICTURES MAY BE WRONG, since even with precise arithmetic {}. Update the driver, or choose "
                    "another with --device",
                    subject, fmt::join(check.faults, ", ")));
  }
  return sentences;
}

std::vector<std::string> driver_warnings(const DeviceInfo& device) {
  return with_check(device, [&](CheckedDevice& known) {
    return describe(std::exchange(known.is_reported, true) ? DriverCheck{.faults = known.check.faults} : known.check,
                    device);
  });
}

}  // namespace kerf
