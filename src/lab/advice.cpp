// Each rule checks one possible bottleneck, and stays silent if it does not apply or cannot be determined.
#include <fmt/core.h>

#include "device/local_size.hpp"
#include "lab/explain.hpp"

namespace kerf::lab {
namespace {

constexpr double kNoticeablySlower = 1.1;
constexpr double kNearTheRoof = 0.6;
constexpr double kLowOccupancy = 0.3;
/// A launch of fewer work-items than this leaves most of any device idle.
constexpr size_t kFewItems = 1024;

std::string on_default(const KernelResult& kernel, const KernelTiming* usual) {
  if (usual == nullptr || kernel.median_ms < kNoticeablySlower * usual->median_ms) return "";
  const bool has_other_size = kernel.local_size != usual->local_size;
  return fmt::format("It takes {:.1f} times as long as with kerf's default {}. Run `kerf tune`.",
                     kernel.median_ms / usual->median_ms,
                     has_other_size ? "build and local size, " + to_string(usual->local_size) : "build");
}

std::string on_idle_lanes(const KernelResult& kernel) {
  const auto items = static_cast<int>(work_items(kernel.local_size));
  const int lanes = kernel.facts.lanes.value_or(1);
  if (lanes < 2 || items % lanes == 0) return "";
  const int taken = (items / lanes + 1) * lanes;
  return fmt::format("Local size {} fills {} of {} lanes, so {:.0f}% of the device idles. Use a multiple of {}.",
                     to_string(kernel.local_size), items, taken, 100 - 100.0 * items / taken, lanes);
}

std::string on_spills(const KernelResult& kernel, const Explanation& context) {
  const int cap = context.run.register_cap;
  const int spilled = kernel.facts.spill_bytes.value_or(0);
  if (spilled == 0) return "";
  if (cap == 0 || kernel.facts.registers.value_or(0) < cap)
    return fmt::format("It spills {} bytes of registers to memory.", spilled);
  const int usual = default_tuning(context.device).build.register_cap;
  return fmt::format("The register cap of {} makes it spill {} bytes to memory. {}", cap, spilled,
                     cap < usual ? fmt::format("That cap is low: kerf's default is {}.", usual)
                                 : "That buys more paths in flight; `kerf tune` weighs the two.");
}

std::string on_occupancy(const KernelResult& kernel) {
  const auto& occupancy = kernel.facts.occupancy;
  if (!occupancy) return "";
  if (occupancy->limit == "work-groups") {
    return fmt::format("Groups of {} are too small to fill a compute unit, which holds only so many.",
                       to_string(kernel.local_size));
  }
  if (occupancy->fraction >= kLowOccupancy) return "";
  return fmt::format(
      "Its {} leave room for {:.0f}% of a compute unit's work-items, too few to hide the waits for memory.",
      occupancy->limit == "registers" ? "registers" : "groups", 100 * occupancy->fraction);
}

std::string on_narrow_loads(const KernelResult& kernel, const std::optional<Roofline>& roofline) {
  const auto& loads = kernel.facts.loads;
  if (!loads || loads->empty() || loads->rbegin()->first >= 16 || !roofline) return "";
  return fmt::format("Its widest load is of {} bytes, though its data come in 16: the compiler has split them.",
                     loads->rbegin()->first);
}

std::string on_roof(const KernelResult& kernel, const std::optional<Roofline>& roofline, const Explanation& context) {
  if (kernel.name == "trace") {
    const auto& work = context.profile.work;
    const auto rays = static_cast<double>(std::max<std::uint64_t>(context.run.rays, 1));
    return fmt::format("A ray takes {:.1f} node steps and {:.1f} primitive tests. {}",
                       work[gpu::STAGE_NODE].count / rays,
                       (work[gpu::STAGE_TRIANGLE].count + work[gpu::STAGE_SURFACE].count) / rays,
                       kernel.facts.lanes ? "Rays that part ways wait for each other, which no roof shows; the heat "
                                            "map (`--heat steps`, or M) shows where."
                                          : "The heat map (`--heat steps`, or M) shows where they are spent.");
  }
  if (!roofline || roofline->fraction < kNearTheRoof) return "";
  return fmt::format("It is near the roof, so only {} would speed it up.",
                     roofline->is_memory_bound ? "moving fewer bytes" : "less arithmetic");
}

}  // namespace

std::vector<std::string> advice_for(const KernelResult& kernel, const std::optional<Roofline>& roofline,
                                    const KernelTiming* usual, const Explanation& context) {
  if (kernel.launches == 0) return {"Nothing moves in this scene, so it is not launched."};
  if (kernel.work_items <= kFewItems) {
    return {
        fmt::format("{} work-items cannot fill the device, so its time is latency; an empty launch takes {:.3f} ms.",
                    kernel.work_items, context.peaks.launch_ms)};
  }
  std::vector advice{on_default(kernel, usual),         on_idle_lanes(kernel),
                     on_spills(kernel, context),        on_occupancy(kernel),
                     on_narrow_loads(kernel, roofline), on_roof(kernel, roofline, context)};
  std::erase(advice, "");
  if (advice.empty()) advice.emplace_back("Nothing that this driver shows is holding it back.");
  return advice;
}

}  // namespace kerf::lab
