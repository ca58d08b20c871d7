// The work of each kernel. Operations are counted from its source, a multiply-add as two; bytes are those of the arrays
// that it must read or write, each once. Both are lower bounds.
#include <fmt/core.h>

#include <algorithm>

#include "lab/explain.hpp"

namespace kerf::lab {
namespace {

struct Cost {
  double flops, bytes;
};

/// Two boxes; three corners projected; and a plane, which is the cheapest surface. Shading is not counted.
constexpr double kNodeFlops = 48;
constexpr double kTriangleFlops = 60;
constexpr double kSurfaceFlops = 12;

/// For one work-item of one launch.
std::optional<Cost> item_cost(const std::string& kernel, const Workload& workload) {
  constexpr double kColor = sizeof(glm::vec4);
  constexpr double kGuides = sizeof(gpu::Guides);
  const int radius = workload.look.mask == Mask::none ? 0 : workload.look.mask_size / 2;
  const double blur = 3 + 9.0 * radius;
  const std::map<std::string, Cost> costs{{"trace", {0, kColor + (workload.view.keeps_guides() ? kGuides : 0)}},
                                          {"blur_rows", {blur, 2 * kColor}},
                                          {"post_process", {blur + 75, (radius > 0 ? 2 : 1) * kColor + 4}},
                                          {"describe_pixels", {80, 3 * kColor + kGuides}},
                                          {"blend_history", {12, 3 * kColor + 8}},
                                          {"estimate_variance", {25 * 42, 3 * kColor + 4}},
                                          {"smooth_light", {8 * 52, 3 * kColor}},
                                          {"restore_color", {45, 4 * kColor + kGuides}},
                                          {"limit_bias", {25 * 6, 4 * kColor}},
                                          {"smooth_edges", {4 * 45, 2 * kColor}}};
  return costs.contains(kernel) ? std::optional(costs.at(kernel)) : std::nullopt;
}

}  // namespace

std::optional<Roofline> roofline_of(const KernelResult& kernel, const Workload& workload, const TraversalWork& work,
                                    const DevicePeaks& peaks) {
  const auto cost = item_cost(kernel.name, workload);
  if (!cost || !(kernel.median_ms > 0) || peaks.gigaflops == 0 || peaks.gigabytes_per_second == 0) return std::nullopt;
  // The launches of `trace` are parts of one pass.
  const int passes = kernel.name == "trace" ? 1 : kernel.launches;
  const double items = 1.0 * workload.view.size.width * workload.view.size.height * passes;
  Roofline roofline{items * cost->flops, items * cost->bytes};
  if (kernel.name == "trace") {
    roofline.flops = kNodeFlops * work[gpu::STAGE_NODE].count + kTriangleFlops * work[gpu::STAGE_TRIANGLE].count +
                     kSurfaceFlops * work[gpu::STAGE_SURFACE].count;
  }
  const double computing_ms = 1e-6 * roofline.flops / peaks.gigaflops;
  const double moving_ms = 1e-6 * roofline.bytes / peaks.gigabytes_per_second;
  roofline.fraction = std::max(computing_ms, moving_ms) / kernel.median_ms;
  roofline.is_memory_bound = moving_ms > computing_ms;
  return roofline;
}

std::string to_string(const Roofline& roofline, double milliseconds) {
  return fmt::format("{:.1f}% of the {} roof: {:.3g} FLOP a byte, {:.0f} GFLOP/s, {:.{}f} GB/s",
                     100 * roofline.fraction, roofline.is_memory_bound ? "memory" : "arithmetic",
                     roofline.flops / roofline.bytes, 1e-6 * roofline.flops / milliseconds,
                     1e-6 * roofline.bytes / milliseconds, roofline.bytes < 1e7 * milliseconds ? 2 : 0);
}

}  // namespace kerf::lab
