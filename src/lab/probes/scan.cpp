// A reduce-then-scan prefix sum of any length: tiles are summed, those sums are scanned, and each tile is then scanned
// from its start. That moves three words for a copy's two, but no group waits for another, which OpenCL gives no safe
// way to do.
#include <utility>

#include "lab/probes/context.hpp"

namespace kerf::lab {
namespace {

using Words = Buffer<std::uint32_t>;

constexpr size_t kScannedWords = size_t{256} << 20;
/// As in `kernels/probes/prefix_sum.cl`.
constexpr size_t kWordsPerItem = 16;

/// The kernels are compiled for one local size: the largest that the driver then allows for both.
std::pair<Program, LocalSize> scan_program(ProbeContext& context) {
  for (auto group = ProbeContext::kGroup;;) {
    const auto& program = context.program("prefix_sum", fmt::format("-DGROUP={}", group.x));
    const auto allowed = program.kernel("sum_tiles").fitted(program.kernel("scan_tiles").fitted(group));
    if (std::exchange(group, allowed) == allowed) return {program, group};
  }
}

}  // namespace

double scan(ProbeContext& context, const Words& values, const Words& sums) {
  const auto [program, group] = scan_program(context);
  const size_t tile = kWordsPerItem * group.x;
  const size_t tiles = (values.size() + tile - 1) / tile;
  const auto count = static_cast<cl_uint>(values.size());
  const auto run = [&, size = group](const Kernel& kernel) {
    return context.queue.run(kernel, {tiles * size.x}, size, {}).milliseconds();
  };

  const Words starts(context.device, std::vector<std::uint32_t>(tiles));
  double milliseconds = 0;
  if (tiles > 1) {
    const Words totals(context.device, tiles);
    milliseconds += run(program.kernel("sum_tiles").with(values, count, totals));
    milliseconds += scan(context, totals, starts);
  }
  return milliseconds + run(program.kernel("scan_tiles").with(values, count, starts, sums));
}

std::vector<Probe> probe_scan(ProbeContext& context) {
  const Words values(context.device, context.words_up_to(kScannedWords));
  const Words sums(context.device, values.size());
  const auto copy = time_copy(context, false, 4, values, sums);
  const auto salt = context.fill(values);
  const double time = context.median_ms([&] { return scan(context, values, sums); });

  const auto found = context.contents(sums);
  size_t wrong = 0;
  std::uint32_t sum = 0;
  for (size_t i = 0; i < found.size(); sum += ProbeContext::pattern(i++, salt)) wrong += found[i] != sum ? 1 : 0;
  const double rate = 1e-6 * static_cast<double>(values.size()) / time;
  const double copy_rate = copy.value / (2 * sizeof(std::uint32_t));
  return {{"scan", rate, "G values/s", wrong == 0},
          {"scan.against_copy", 100 * rate / copy_rate, "%", wrong == 0 && copy.valid}};
}

}  // namespace kerf::lab
