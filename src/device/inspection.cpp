#include "device/inspection.hpp"

#include <random>

#include "base/cache.hpp"
#include "device/ptx.hpp"

namespace kerf {
namespace {

/// The assembler says nothing of what the driver has in its own cache, so it gets a comment that it has never seen.
std::string assembler_log(const Device& device, const std::string& ptx, const std::string& options) {
  const CacheEntry entry("logs", fmt::format("{}\n{}\n{}\n{}", device.info().name, device.info().driver, options, ptx));
  auto log = entry.load();
  if (!log.empty()) return log;
  const auto fresh = fmt::format("{}\n// {}\n{}", ptx, std::random_device{}(), '\0');
  cl::Program program(device.context(), {device.handle()}, {{fresh.begin(), fresh.end()}});
  program.build((options + " -cl-nv-verbose").c_str());
  log = program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device.handle());
  entry.store(log);
  return log;
}

KernelFacts ask_opencl(const Device& device, const cl::Kernel& kernel) {
  const auto& handle = device.handle();
  KernelFacts facts{.local_bytes = kernel.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(handle),
                    .address_bits = handle.getInfo<CL_DEVICE_ADDRESS_BITS>()};
  // PoCL and NVIDIA answer this with a constant.
  if (device.info().platform != "Portable Computing Language" && !is_nvidia(device.info())) {
    facts.private_bytes = kernel.getWorkGroupInfo<CL_KERNEL_PRIVATE_MEM_SIZE>(handle);
  }
  if (device.info().type == DeviceType::gpu) {
    facts.lanes = kernel.getWorkGroupInfo<CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE>(handle);
  }
  return facts;
}

}  // namespace

ProgramFacts inspect(const Device& device, const Program& program) {
  return checked("inspecting the kernels", [&] {
    ProgramFacts facts;
    for (const auto& name : program.kernel_names()) facts[name] = ask_opencl(device, program.kernel(name).handle());
    if (is_nvidia(device.info())) {
      auto ptx = program.binary();
      std::erase(ptx, '\0');
      read_ptx(ptx, facts);
      read_assembler_log(assembler_log(device, ptx, program.options()), facts);
    }
    return facts;
  });
}

}  // namespace kerf
