#include "device/build_config.hpp"

#include "device/device.hpp"
#include "device/driver_check.hpp"
#include "util/fail.hpp"

namespace kerf {

bool is_nvidia(const DeviceInfo& device) { return device.platform == "NVIDIA CUDA"; }

BuildConfig default_build(const DeviceInfo& device) {
  // Queues of paths need the bandwidth of a card's own memory.
  return {.lockstep = device.type != DeviceType::cpu,
          .inline_ptx = is_nvidia(device),
          .wavefront = device.type == DeviceType::gpu && !device.shares_host_memory};
}

BuildConfig with_overrides(BuildConfig build, const DeviceInfo& device, const DeviceOptions& options) {
  if (options.register_cap.value_or(0) != 0 && !is_nvidia(device)) {
    fail("only NVIDIA's compiler takes a register cap, and {} has another", device.name);
  }
  build.register_cap = options.register_cap.value_or(build.register_cap);
  if (!options.build_options.empty()) build.options = options.build_options;
  build.wavefront = options.wavefront.value_or(build.wavefront);
  build.wavefront_at_any_size = options.wavefront.value_or(false);
  build.kernel_folder = options.kernel_folder;
  return build;
}

BuildConfig without_traversal(const BuildConfig& build) {
  return {.inline_ptx = build.inline_ptx, .options = build.options, .kernel_folder = build.kernel_folder};
}

std::string compiler_options(const BuildConfig& build, const Fallbacks& fallbacks) {
  auto text = fmt::format("-cl-std=CL1.2{} -cl-denorms-are-zero -DLOCKSTEP={:d} -DPATIENCE={} -DINLINE_PTX={:d}",
                          fallbacks.contains("AVOID_FMA") ? "" : " -cl-mad-enable", build.lockstep, build.patience,
                          build.inline_ptx);
  for (const auto& macro : fallbacks) text += fmt::format(" -D{}=1", macro);
  if (build.register_cap != 0) text += fmt::format(" -DCAPS_REGISTERS -cl-nv-maxrregcount={}", build.register_cap);
  return build.options.empty() ? text : text + " " + build.options;
}

std::string compiler_options(const BuildConfig& build, const Fallbacks& fallbacks, const DeviceInfo& device) {
  return (is_intel_cpu_runtime(device) ? "-DSCALAR_WORK_ITEMS=1 " : "") + compiler_options(build, fallbacks);
}

std::string compiler_options(const BuildConfig& build, const DeviceInfo& device) {
  return compiler_options(build, check_driver(device).fallbacks, device);
}

}  // namespace kerf
