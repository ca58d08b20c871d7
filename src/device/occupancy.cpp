#include "device/occupancy.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "device/local_size.hpp"

namespace kerf {
namespace {

/// A compute unit has this many schedulers on NVIDIA, or SIMDs on AMD, each with its share of the registers.
constexpr int kPartitions = 4;

/// A compute unit's resources, and a kernel's demand for them.
struct Budget {
  ComputeUnit unit;
  int lanes;
  int waves_by_registers;
  int local_bytes;  ///< Of a group.
};

int batches(int amount, int batch) { return (amount + batch - 1) / batch; }

int rounded_up(int amount, int batch) { return batch * std::max(batches(amount, batch), 1); }

/// From the table of compute capabilities in CUDA's programming guide, and its cuda_occupancy.h.
std::optional<Budget> nvidia_budget(const KernelFacts& kernel, int capability) {
  constexpr int kWarp = 32;
  constexpr int kRegistersPerScheduler = 16384;
  struct Capacity {
    int capability, warps, groups, local_kib;
  };
  constexpr std::array<Capacity, 16> kCapacities{{{50, 64, 32, 64},
                                                  {52, 64, 32, 96},
                                                  {61, 64, 32, 96},
                                                  {70, 64, 32, 96},
                                                  {72, 64, 32, 96},
                                                  {75, 32, 16, 64},
                                                  {80, 64, 32, 164},
                                                  {86, 48, 16, 100},
                                                  {87, 48, 16, 164},
                                                  {89, 48, 24, 100},
                                                  {90, 64, 32, 228},
                                                  {100, 64, 32, 228},
                                                  {103, 64, 32, 228},
                                                  {110, 48, 24, 228},
                                                  {120, 48, 24, 100},
                                                  {121, 48, 24, 100}}};
  const auto* const known = std::ranges::find(kCapacities, capability, &Capacity::capability);
  if (known == kCapacities.end()) return std::nullopt;
  // From 8.0 on the driver keeps a kibibyte for each group.
  return Budget{{known->warps, known->groups, known->local_kib * 1024},
                kWarp,
                kRegistersPerScheduler / rounded_up(*kernel.registers * kWarp, 256) * kPartitions,
                rounded_up(*kernel.local_bytes + (capability >= 80 ? 1024 : 0), 128)};
}

/// Of a CU on GCN and CDNA, and of a WGP on RDNA. The figures are those by which AMD's compiler reports occupancy.
std::optional<Budget> amd_budget(const KernelFacts& kernel, int waves_in_group) {
  struct Simd {
    std::string_view target_prefix;
    int waves;
    int registers, register_batch;  ///< Of a lane of a 64-wide wave.
    int local_kib;
  };
  constexpr std::array<Simd, 13> kSimds{{{"gfx8", 10, 256, 4, 64},
                                         {"gfx90a", 8, 512, 8, 64},
                                         {"gfx90", 10, 256, 4, 64},
                                         {"gfx94", 8, 512, 8, 64},
                                         {"gfx101", 20, 512, 4, 128},
                                         {"gfx103", 16, 512, 8, 128},
                                         {"gfx1100", 16, 768, 12, 128},
                                         {"gfx1101", 16, 768, 12, 128},
                                         {"gfx1151", 16, 768, 12, 128},
                                         {"gfx110", 16, 512, 8, 128},
                                         {"gfx115", 16, 512, 8, 128},
                                         {"gfx1200", 16, 768, 12, 128},
                                         {"gfx1201", 16, 768, 12, 128}}};
  const auto* const simd =
      std::ranges::find_if(kSimds, [&](const Simd& each) { return kernel.target->starts_with(each.target_prefix); });
  if (simd == kSimds.end()) return std::nullopt;
  const int per_lane = 64 / *kernel.lanes;
  int waves = simd->registers * per_lane / rounded_up(*kernel.registers, simd->register_batch * per_lane);
  // Before RDNA the waves of a SIMD also share 800 scalar registers.
  const bool is_rdna = kernel.target->starts_with("gfx1");
  if (!is_rdna) waves = std::min(waves, 800 / std::max(kernel.scalar_registers.value_or(1), 1));
  // A group of several waves takes one of the unit's barriers.
  const int groups = waves_in_group == 1 ? kPartitions * simd->waves : is_rdna ? 32 : 16;
  return Budget{{kPartitions * simd->waves, groups, simd->local_kib * 1024},
                *kernel.lanes,
                kPartitions * waves,
                rounded_up(*kernel.local_bytes, 512)};
}

/// A hardware thread has 128 registers, and one that takes more displaces others.
Budget intel_budget(const KernelFacts& kernel) {
  return {*kernel.unit, *kernel.lanes, kernel.unit->waves * 128 / std::max(*kernel.registers, 128),
          std::max(*kernel.local_bytes, 1)};
}

std::optional<Budget> budget_of(const KernelFacts& kernel, int items) {
  const auto target = kernel.target.value_or("");
  if (target.starts_with("sm_")) return nvidia_budget(kernel, std::atoi(target.c_str() + 3));
  if (kernel.lanes.value_or(0) <= 0) return std::nullopt;
  if (target.starts_with("gfx")) return amd_budget(kernel, batches(items, *kernel.lanes));
  return kernel.unit ? std::optional(intel_budget(kernel)) : std::nullopt;
}

}  // namespace

std::optional<KernelOccupancy> occupancy_of(const KernelFacts& kernel, LocalSize local_size) {
  const auto items = static_cast<int>(work_items(local_size));
  const auto budget = kernel.registers && kernel.local_bytes && items > 0 ? budget_of(kernel, items) : std::nullopt;
  if (!budget) return std::nullopt;
  const auto& unit = budget->unit;
  const int waves = batches(items, budget->lanes);
  const std::array<std::pair<int, const char*>, 4> groups{
      {{unit.waves / waves, unit.waves % waves == 0 ? "nothing" : "local size"},
       {unit.groups, "work-groups"},
       {budget->waves_by_registers / waves, "registers"},
       {unit.local_bytes / budget->local_bytes, "local memory"}}};
  const auto [count, limit] = std::ranges::min(groups, {}, &std::pair<int, const char*>::first);
  return KernelOccupancy{1.0 * count * waves / unit.waves, limit};
}

}  // namespace kerf
