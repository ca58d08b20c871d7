#include "lab/results.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "device/local_size.hpp"

namespace kerf::lab {
namespace {

template <class T>
std::string text_of(const std::optional<T>& value, const char* unit = "") {
  return value ? fmt::format("{}{}", *value, unit) : kUnknown;
}

}  // namespace

const KernelResult* Run::kernel(const std::string& name) const {
  const auto found = std::ranges::find(kernels, name, &KernelResult::name);
  return found == kernels.end() ? nullptr : &*found;
}

double Run::mrays_per_second() const {
  const auto* trace = kernel("trace");
  return trace != nullptr && trace->median_ms > 0 ? 1e-3 * static_cast<double>(rays) / trace->median_ms : 0;
}

std::optional<double> Results::score() const {
  double logarithms = 0;
  for (const auto& run : runs) {
    if (!run.fault.empty() || run.size.width == 0 || !(run.all_kernels.median_ms > 0)) return std::nullopt;
    logarithms += std::log(1e-3 * run.size.width * run.size.height / run.all_kernels.median_ms);
  }
  return std::exp(logarithms / static_cast<double>(runs.size()));
}

std::string to_string(const std::optional<Widths>& widths) {
  if (!widths) return kUnknown;
  std::string text;
  for (const auto& [bytes, count] : *widths)
    text.insert(0, fmt::format("{} of {} B{}", count, bytes, text.empty() ? "" : ", "));
  return text.empty() ? "none" : text;
}

std::vector<std::pair<std::string, std::string>> traits_of(const KernelResult& kernel) {
  const auto& facts = kernel.facts;
  const auto& occupancy = facts.occupancy;
  return {{"local size", kernel.local_size.x == 0 ? "the driver's" : to_string(kernel.local_size)},
          {"registers", text_of(facts.registers)},
          {"spills", text_of(facts.spill_bytes, " B")},
          {"private memory", text_of(facts.private_bytes, " B")},
          {"local memory", text_of(facts.local_bytes, " B")},
          {"SIMD width", text_of(facts.lanes)},
          {"occupancy",
           occupancy ? fmt::format("{:.0f}%, limited by {}", 100 * occupancy->fraction, occupancy->limit) : kUnknown},
          {"loads", to_string(facts.loads)},
          {"addresses", text_of(facts.address_bits, " bits")},
          {"target", text_of(facts.target)}};
}

}  // namespace kerf::lab
