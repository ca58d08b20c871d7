#include "device/occupancy.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "device/local_size.hpp"

namespace kerf {
namespace {

constexpr int kWarp = 32;
/// A compute unit has four schedulers, each with a quarter of the registers. A warp takes them 256 at a time.
constexpr int kSchedulers = 4;
constexpr int kRegistersPerScheduler = 16384;
constexpr int kRegisterBatch = 256;
constexpr int kLocalBatch = 128;

/// What one compute unit holds, from the table of compute capabilities in CUDA's programming guide.
struct Capacity {
  int capability, warps, groups, local_kib;
};
constexpr std::array<Capacity, 12> kCapacities{{{50, 64, 32, 64},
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
                                                {100, 64, 32, 228}}};

int batches(int amount, int batch) { return (amount + batch - 1) / batch; }

}  // namespace

std::optional<Occupancy> occupancy_of(const KernelFacts& kernel, LocalSize local_size) {
  const auto items = static_cast<int>(work_items(local_size));
  if (!kernel.registers || !kernel.local_bytes || !kernel.target.value_or("").starts_with("sm_") || items == 0) {
    return std::nullopt;
  }
  const auto* const unit = std::ranges::find(kCapacities, std::atoi(kernel.target->c_str() + 3), &Capacity::capability);
  if (unit == kCapacities.end()) return std::nullopt;

  const int warps = batches(items, kWarp);
  const int warp_registers = kRegisterBatch * std::max(batches(*kernel.registers * kWarp, kRegisterBatch), 1);
  // From 8.0 on the driver keeps a kibibyte for each group.
  const int local = kLocalBatch * batches(*kernel.local_bytes + (unit->capability >= 80 ? 1024 : 1), kLocalBatch);
  const std::array<std::pair<int, const char*>, 4> groups{
      {{unit->warps / warps, unit->warps % warps == 0 ? "nothing" : "local size"},
       {unit->groups, "work-groups"},
       {kRegistersPerScheduler / warp_registers * kSchedulers / warps, "registers"},
       {unit->local_kib * 1024 / local, "local memory"}}};
  const auto [count, limit] = std::ranges::min(groups, {}, &std::pair<int, const char*>::first);
  return Occupancy{1.0 * count * warps / unit->warps, limit};
}

}  // namespace kerf
