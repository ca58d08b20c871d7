// Each rule looks for one cause in the kernel that lost the most time. They are tried in order, so a cause comes before
// what it brings about: a register cap before spills, and narrow loads before the registers that they take.
#include "lab/cause.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "device/local_size.hpp"

namespace kerf::lab {
namespace {

/// The time of an empty launch may double from one run to the next.
constexpr double kDearerLaunch = 3;
constexpr double kClearlyMore = 1.2;
constexpr int kFewBytes = 32;

/// One side of a scene that differs.
struct Side {
  const Column& column;
  const Run& run;
  const KernelResult& kernel;

  [[nodiscard]] double probe(const std::string& name) const {
    const auto& probes = column.results.probes;
    const auto found = std::ranges::find(probes, name, &Probe::name);
    return found != probes.end() && found->valid ? found->value : 0;
  }
  [[nodiscard]] double occupancy() const { return kernel.facts.occupancy ? kernel.facts.occupancy->fraction : 0; }
  [[nodiscard]] std::string local_size() const {
    return kernel.local_size.x == 0 ? "the driver's choice" : to_string(kernel.local_size);
  }
  /// The share of a SIMD unit that a work-group fills; 1 if that is unknown.
  [[nodiscard]] double filled_lanes() const {
    const auto items = static_cast<double>(work_items(kernel.local_size));
    const double lanes = kernel.facts.lanes.value_or(1);
    return items > 0 ? items / (lanes * std::ceil(items / lanes)) : 1;
  }
  [[nodiscard]] int loads(bool wide) const {
    int count = 0;
    for (const auto& [bytes, each] : kernel.facts.loads.value_or(Widths())) count += (bytes >= 16) == wide ? each : 0;
    return count;
  }
};

using Finding = std::optional<Cause>;

/// Results of earlier releases have no board.
bool is_same_device(const Side& a, const Side& b) {
  const auto& one = a.column.results.device;
  const auto& other = b.column.results.device;
  return one.name == other.name && (one.board.empty() || other.board.empty() ||
                                    (one.board == other.board && one.compute_units == other.compute_units));
}

bool has_grown(std::optional<int> before, std::optional<int> after) {
  return before && after && *after > std::max<double>(kClearlyMore * *before, *before + kFewBytes);
}

Finding idle_lanes(const Side& fast, const Side& slow) {
  if (kClearlyMore * slow.filled_lanes() > fast.filled_lanes()) return {};
  return Cause{"local size", fmt::format("its local size is {} and not {}, which leaves {:.0f}% of the lanes idle",
                                         slow.local_size(), fast.local_size(), 100 - 100 * slow.filled_lanes())};
}

/// The two forms of `trace` differ in all that the later rules look at.
Finding other_form(const Side& fast, const Side& slow) {
  if (!is_same_device(fast, slow) || fast.run.is_wavefront == slow.run.is_wavefront) return {};
  return Cause{"paths", slow.run.is_wavefront ? "it traces paths in waves, and not with the megakernel"
                                              : "it traces paths with the megakernel, and not in waves"};
}

Finding register_cap(const Side& fast, const Side& slow) {
  const auto& before = fast.kernel.facts;
  const auto& after = slow.kernel.facts;
  const bool has_effect = !before.registers || before.registers != after.registers;
  const bool spills = has_grown(before.spill_bytes, after.spill_bytes);
  if (fast.run.register_cap == slow.run.register_cap || !has_effect || !(spills || is_same_device(fast, slow)))
    return {};
  const auto cap = [](const Side& side) {
    return side.run.register_cap == 0 ? "none" : std::to_string(side.run.register_cap);
  };
  auto text = fmt::format("its register cap is {} and not {}", cap(slow), cap(fast));
  if (spills) {
    text += fmt::format(", so it spills {} bytes and not {}", *after.spill_bytes, *before.spill_bytes);
  } else if (slow.occupancy() < fast.occupancy()) {
    text +=
        fmt::format(", so its occupancy is {:.0f}% and not {:.0f}%", 100 * slow.occupancy(), 100 * fast.occupancy());
  }
  return Cause{"register cap", text};
}

Finding narrow_loads(const Side& fast, const Side& slow) {
  const int lost = fast.loads(true) - slow.loads(true);
  if (lost <= 0 || slow.loads(false) - fast.loads(false) < 2 * lost) return {};
  return Cause{"narrow loads", fmt::format("it has narrow loads: {} of 16 bytes have become {} smaller ones", lost,
                                           slow.loads(false) - fast.loads(false))};
}

Finding spills(const Side& fast, const Side& slow) {
  const auto& before = fast.kernel.facts;
  const auto& after = slow.kernel.facts;
  if (has_grown(before.spill_bytes, after.spill_bytes))
    return Cause{"spills",
                 fmt::format("it spills {} bytes of registers and not {}", *after.spill_bytes, *before.spill_bytes)};
  if (!is_same_device(fast, slow) || !has_grown(before.private_bytes, after.private_bytes)) return {};
  return Cause{"spills", fmt::format("it spills to private memory: {} bytes and not {}", *after.private_bytes,
                                     *before.private_bytes)};
}

Finding other_local_size(const Side& fast, const Side& slow) {
  if (!is_same_device(fast, slow) || fast.kernel.local_size == slow.kernel.local_size) return {};
  return Cause{"local size", fmt::format("its local size is {} and not {}", slow.local_size(), fast.local_size())};
}

Finding other_device(const Side& fast, const Side& slow) {
  if (is_same_device(fast, slow)) return {};
  const auto& device = slow.column.results.device;
  auto text = "it ran on another device, " + (device.board.empty() ? device.name : device.board);
  if (fast.probe("flops") * fast.probe("bandwidth") * slow.probe("flops") * slow.probe("bandwidth") > 0) {
    text += fmt::format(", with {:.3g}% of the arithmetic and {:.3g}% of the bandwidth",
                        100 * slow.probe("flops") / fast.probe("flops"),
                        100 * slow.probe("bandwidth") / fast.probe("bandwidth"));
  }
  return Cause{"device", text};
}

Finding other_build(const Side& fast, const Side& slow) {
  const auto& before = fast.kernel.facts;
  const auto& after = slow.kernel.facts;
  if (before.address_bits && after.address_bits > before.address_bits)
    return Cause{"addresses",
                 fmt::format("its addresses have {} bits and not {}", *after.address_bits, *before.address_bits)};
  if (static_cast<double>(slow.run.rays) > kClearlyMore * static_cast<double>(fast.run.rays))
    return Cause{"rays", fmt::format("it traces {} rays and not {}", slow.run.rays, fast.run.rays)};
  if (fast.run.build_options != slow.run.build_options)
    return Cause{"build options", "it was built with other options"};
  if (const auto& driver = slow.column.results.device.driver; driver != fast.column.results.device.driver)
    return Cause{"driver", "it ran with another driver, " + driver};
  return {};
}

/// Kernel times leave out most of a launch's cost, so it may be a cause where they are the same.
Finding launch_cost(const Side& fast, const Side& slow, double threshold) {
  int launches = 0;
  for (const auto& kernel : slow.run.kernels) launches += std::max(kernel.launches, kernel.median_ms > 0 ? 1 : 0);
  for (const char* probe : {"launch.round_trip", "launch"}) {
    const double before = fast.probe(probe);
    const double after = slow.probe(probe);
    const double added_ms = 1e-3 * (after - before) * launches;
    const double lost_ms = std::abs(slow.run.all_kernels.median_ms - fast.run.all_kernels.median_ms);
    if (before > 0 && after > kDearerLaunch * before &&
        added_ms > std::max(lost_ms / 2, threshold * fast.run.all_kernels.median_ms)) {
      return Cause{
          "launch cost",
          fmt::format("in {} the launch cost is {:.0f} us and not {:.0f}, which adds up to {:.2f} ms to a frame of {}",
                      slow.column.label, after, before, added_ms, slow.run.scene)};
    }
  }
  return {};
}

/// Of one scene, with the kernel whose time differs most. The slower is second.
struct Pair {
  Side fast, slow;
  bool differs;

  [[nodiscard]] double ratio() const { return slow.run.all_kernels.median_ms / fast.run.all_kernels.median_ms; }
};

std::optional<Pair> pair_in(const Comparison::Table& table, const Column& first, const Column& later, size_t column) {
  const auto& cell = table.rows.front().cells.at(column);
  if (!(cell.ratio > 0)) return {};
  const auto& fast = cell.ratio > 1 ? first : later;
  const auto& slow = cell.ratio > 1 ? later : first;
  const auto& fast_run = *std::ranges::find(fast.results.runs, table.scene, &Run::scene);
  const auto& slow_run = *std::ranges::find(slow.results.runs, table.scene, &Run::scene);
  const auto worst = std::ranges::max_element(slow_run.kernels, {}, [&](const KernelResult& kernel) {
    const auto* before = fast_run.kernel(kernel.name);
    return before != nullptr ? kernel.median_ms - before->median_ms : -HUGE_VAL;
  });
  if (worst == slow_run.kernels.end() || fast_run.kernel(worst->name) == nullptr) return {};
  return Pair{{fast, fast_run, *fast_run.kernel(worst->name)}, {slow, slow_run, *worst}, cell.change != Change::none};
}

Cause cause_in(const Pair& pair) {
  const auto& [fast, slow, differs] = pair;
  const auto symptom = fmt::format("in {}, {} takes {:.2f} times as long on {}", slow.column.label, slow.kernel.name,
                                   slow.kernel.median_ms / fast.kernel.median_ms, slow.run.scene);
  for (const auto rule :
       {idle_lanes, other_form, register_cap, narrow_loads, spills, other_local_size, other_device, other_build}) {
    if (const auto found = rule(fast, slow))
      return {found->kind, fmt::format("Likeliest cause: {}, because {}.", symptom, found->sentence)};
  }
  return {"unknown",
          fmt::format(
              "No cause shows in the files: {}. Look for other load on the device, a lower clock or edited kernels.",
              symptom)};
}

}  // namespace

Cause likeliest_cause(const Comparison& comparison, size_t column) {
  std::vector<Pair> pairs;
  for (const auto& table : comparison.tables) {
    if (const auto pair = pair_in(table, comparison.columns.front(), comparison.columns.at(column), column))
      pairs.push_back(*pair);
  }
  if (pairs.empty()) return {"none", "No cause: there are no times to compare."};
  const auto& worst =
      *std::ranges::max_element(pairs, {}, [](const Pair& pair) { return pair.differs ? pair.ratio() : 0; });
  auto launches = launch_cost(worst.fast, worst.slow, comparison.threshold);
  if (!launches && !worst.differs) launches = launch_cost(worst.slow, worst.fast, comparison.threshold);
  if (launches) return {launches->kind, fmt::format("Likeliest cause: {}.", launches->sentence)};
  return worst.differs ? cause_in(worst) : Cause{"none", "No cause: the times are the same, within noise."};
}

}  // namespace kerf::lab
