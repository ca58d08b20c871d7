#include "device/device_query.hpp"

#include <algorithm>
#include <bit>
#include <cstdio>

#include "util/cache.hpp"

namespace kerf {
namespace {

bool has_extension(const cl::Device& device, const std::string& name) {
  return (' ' + device.getInfo<CL_DEVICE_EXTENSIONS>() + ' ').find(' ' + name + ' ') != std::string::npos;
}

/// The answer to a query of a maker's extension, which older drivers may refuse: then it is zero or empty.
template <class T>
T ask_maker(const cl::Device& device, cl_device_info query) try {
  T value{};
  device.getInfo(query, &value);
  return value;
} catch (const cl::Error&) {
  return {};
}

/// From the table of arithmetic throughput in CUDA's programming guide.
int lanes_of_nvidia_sm(cl_uint major, cl_uint minor) {
  if (major == 3) return 192;
  return major == 7 || ((major == 6 || major == 8) && minor == 0) ? 64 : 128;
}

/// Zero if the driver does not tell.
size_t ask_lanes_per_unit(const cl::Device& device, DeviceType type) {
  if (type == DeviceType::cpu) return device.getInfo<CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT>();
  if (has_extension(device, "cl_nv_device_attribute_query")) {
    return lanes_of_nvidia_sm(ask_maker<cl_uint>(device, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV),
                              ask_maker<cl_uint>(device, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV));
  }
  // A unit is a CU of four 16-lane SIMDs before RDNA, and from then on a pair of CUs, with four of 32 lanes.
  if (has_extension(device, "cl_amd_device_attribute_query")) {
    return size_t{ask_maker<cl_uint>(device, CL_DEVICE_SIMD_PER_COMPUTE_UNIT_AMD)} *
           ask_maker<cl_uint>(device, CL_DEVICE_SIMD_WIDTH_AMD);
  }
  // A unit is an EU, which is as wide as the narrowest sub-group: 8 lanes, or 16 from Xe-HPC and Xe2 on.
  if (has_extension(device, "cl_intel_required_subgroup_size")) {
    const auto sizes = ask_maker<std::vector<size_t>>(device, CL_DEVICE_SUB_GROUP_SIZES_INTEL);
    return sizes.empty() ? 0 : std::ranges::min(sizes);
  }
  return 0;
}

/// What the driver itself admits to lack, or "".
std::string missing_requirement(const cl::Device& device) {
  if (device.getInfo<CL_DEVICE_AVAILABLE>() == CL_FALSE) return "its driver says that it is not available";
  if (device.getInfo<CL_DEVICE_COMPILER_AVAILABLE>() == CL_FALSE) return "its driver has no compiler";
  std::pair version(1, 0);
  std::sscanf(device.getInfo<CL_DEVICE_OPENCL_C_VERSION>().c_str(), "OpenCL C %d.%d", &version.first, &version.second);
  if (version < std::pair(1, 2))
    return fmt::format("its driver has OpenCL C {}.{}, and kerf needs 1.2", version.first, version.second);
  if (device.getInfo<CL_DEVICE_PROFILE>() == "EMBEDDED_PROFILE" && !has_extension(device, "cles_khr_int64"))
    return "it has no 64-bit integers";
  if ((device.getInfo<CL_DEVICE_ENDIAN_LITTLE>() != CL_FALSE) != (std::endian::native == std::endian::little))
    return "its byte order is not the host's";
  return "";
}

/// A driver may list a card that its compiler does not know, or lack its library of built-in functions. Only a success
/// is cached, so that mending the installation takes effect at once.
std::string trial_build_failure(const cl::Device& device, const DeviceInfo& info) {
  const CacheEntry success("trials", fmt::format("{}\n{}\n{}", info.platform, info.name, info.driver));
  if (!success.load().empty()) return "";
  try {
    cl::Program(cl::Context(device), "kernel void trial(global float* x) { *x = sin(*x); }").build("-cl-std=CL1.2");
  } catch (const cl::Error& error) {
    return "its driver cannot build a kernel of one line: " + describe_status(error.err());
  }
  success.store("built");
  return "";
}

}  // namespace

DeviceInfo query_device(const cl::Device& device, int index) {
  const auto type = device.getInfo<CL_DEVICE_TYPE>();
  DeviceInfo info{.index = index,
                  .type = (type & CL_DEVICE_TYPE_GPU) != 0   ? DeviceType::gpu
                          : (type & CL_DEVICE_TYPE_CPU) != 0 ? DeviceType::cpu
                                                             : DeviceType::other,
                  .name = device.getInfo<CL_DEVICE_NAME>(),
                  .platform = cl::Platform(device.getInfo<CL_DEVICE_PLATFORM>()).getInfo<CL_PLATFORM_NAME>(),
                  .driver = device.getInfo<CL_DRIVER_VERSION>(),
                  .compute_units = static_cast<int>(device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>()),
                  .clock_mhz = static_cast<int>(device.getInfo<CL_DEVICE_MAX_CLOCK_FREQUENCY>()),
                  .shares_host_memory = device.getInfo<CL_DEVICE_HOST_UNIFIED_MEMORY>() != CL_FALSE,
                  .memory_bytes = device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>(),
                  .max_work_group_size = device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>(),
                  .unusable = missing_requirement(device)};
  if (const size_t lanes = ask_lanes_per_unit(device, info.type); lanes > 0)
    info.lanes_per_unit = static_cast<int>(lanes);
  if (has_extension(device, "cl_amd_device_attribute_query"))
    info.board = ask_maker<std::string>(device, CL_DEVICE_BOARD_NAME_AMD);
  // The CPU is the last resort, so a trial there would only delay the first picture.
  if (info.unusable.empty() && info.type != DeviceType::cpu) info.unusable = trial_build_failure(device, info);
  return info;
}

}  // namespace kerf
