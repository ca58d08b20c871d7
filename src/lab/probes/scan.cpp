// A prefix sum of any length: tiles are summed, those sums are scanned, and each tile is then scanned from its start.
// That moves three words for a copy's two, but no group waits for another, which OpenCL gives no safe way to do.
#include "lab/probes/rig.hpp"

namespace kerf::lab {
namespace {

using Words = Buffer<std::uint32_t>;

constexpr size_t kScannedWords = size_t{256} << 20;
/// As in `kernels/probes.cl`.
constexpr size_t kWordsPerItem = 16;

}  // namespace

double scan(Rig& rig, const Words& values, const Words& sums) {
  const size_t tile = kWordsPerItem * rig.group.x;
  const size_t tiles = (values.size() + tile - 1) / tile;
  const auto count = static_cast<cl_uint>(values.size());
  const auto run = [&](const Kernel& kernel) {
    return rig.queue.run(kernel, {tiles * rig.group.x}, rig.group, {}).milliseconds();
  };

  const Words starts(rig.device, std::vector<std::uint32_t>(tiles));
  double milliseconds = 0;
  if (tiles > 1) {
    const Words totals(rig.device, tiles);
    milliseconds += run(rig.program.kernel("sum_tiles").with(values, count, totals));
    milliseconds += scan(rig, totals, starts);
  }
  return milliseconds + run(rig.program.kernel("scan_tiles").with(values, count, starts, sums));
}

std::vector<Probe> probe_scan(Rig& rig) {
  const Words values(rig.device, rig.words_up_to(kScannedWords));
  const Words sums(rig.device, values.size());
  const auto copy = time_copy(rig, "float4", 16, values, sums);
  const auto salt = rig.fill(values);
  const double time = rig.median_ms([&] { return scan(rig, values, sums); });

  const auto found = rig.contents(sums);
  size_t wrong = 0;
  std::uint32_t sum = 0;
  for (size_t i = 0; i < found.size(); sum += Rig::pattern(i++, salt)) wrong += found[i] != sum ? 1 : 0;
  const double rate = 1e-6 * static_cast<double>(values.size()) / time;
  const double copy_rate = copy.value / (2 * sizeof(std::uint32_t));
  return {{"scan", rate, "G values/s", wrong == 0},
          {"scan.against_copy", 100 * rate / copy_rate, "%", wrong == 0 && copy.valid}};
}

}  // namespace kerf::lab
