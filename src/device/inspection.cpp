#include "device/inspection.hpp"

#include <random>

#include "device/code_object.hpp"
#include "device/ptx.hpp"
#include "util/cache.hpp"

namespace kerf {
namespace {

/// The assembler prints nothing on a hit in the driver's cache, so a unique comment forces a recompile.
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

/// Intel's GPU driver answers these, as far as its version goes. The constants are those of its extensions.
void ask_intel(const Device& device, const cl::Kernel& kernel, const std::string& options, KernelFacts& facts) {
  constexpr cl_uint kSpillMemSize = 0x4109;
  constexpr cl_uint kRegisterCount = 0x425B;
  constexpr cl_uint kEusPerSubslice = 0x4254;
  constexpr cl_uint kThreadsPerEu = 0x4255;
  cl_device_id id = device.handle()();
  cl_ulong spilled = 0;
  if (clGetKernelWorkGroupInfo(kernel(), id, kSpillMemSize, sizeof spilled, &spilled, nullptr) == CL_SUCCESS)
    facts.spill_bytes = spilled;
  // Drivers that predate this query give every kernel 128 registers, unless an option asks for 256.
  cl_uint registers = 0;
  const bool tells =
      clGetKernelWorkGroupInfo(kernel(), id, kRegisterCount, sizeof registers, &registers, nullptr) == CL_SUCCESS;
  facts.registers = tells ? registers : options.find("256-GRF") != std::string::npos ? 256 : 128;

  const auto ask_device = [&](cl_uint query) {
    cl_uint value = 0;
    return clGetDeviceInfo(id, query, sizeof value, &value, nullptr) == CL_SUCCESS ? static_cast<int>(value) : 0;
  };
  if (const int threads = ask_device(kEusPerSubslice) * ask_device(kThreadsPerEu); threads > 0)
    facts.unit = {threads, threads, static_cast<int>(device.handle().getInfo<CL_DEVICE_LOCAL_MEM_SIZE>())};
}

bool has_intel_gpu_driver(const Device& device) {
  return device.info().type == DeviceType::gpu && device.info().platform.starts_with("Intel(R) OpenCL");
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
    for (const auto& name : program.kernel_names()) {
      const auto kernel = program.kernel(name);
      facts[name] = ask_opencl(device, kernel.handle());
      if (has_intel_gpu_driver(device)) ask_intel(device, kernel.handle(), program.options(), facts[name]);
    }
    if (is_nvidia(device.info())) {
      auto ptx = program.binary();
      std::erase(ptx, '\0');
      read_ptx(ptx, facts);
      read_assembler_log(assembler_log(device, ptx, program.options()), facts);
    } else if (device.info().type == DeviceType::gpu) {
      read_code_object(program.binary(), facts);
    }
    return facts;
  });
}

}  // namespace kerf
