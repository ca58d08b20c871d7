#include "device/device.hpp"

#include <algorithm>
#include <cstdlib>
#include <tuple>

namespace kerf {
namespace {

std::vector<cl::Device> find_devices() {
  // PoCL would otherwise compile every kernel again for each local size, and none of those would reach our cache.
  setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", 0);
  std::vector<cl::Platform> platforms;
  std::vector<cl::Device> all;
  try {
    cl::Platform::get(&platforms);
  } catch (const cl::Error&) {
    return all;  // The loader reports "no drivers" as an error.
  }
  for (const auto& platform : platforms) {
    std::vector<cl::Device> devices;
    try {
      platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
    } catch (const cl::Error&) {
      continue;  // A driver without its hardware must not hide the others.
    }
    all.insert(all.end(), devices.begin(), devices.end());
  }
  return all;
}

const std::vector<cl::Device>& handles() {
  // Never destroyed: drivers may have shut down by the time that statics are.
  static const auto* const devices = new std::vector(find_devices());
  return *devices;
}

DeviceInfo describe(const cl::Device& device, int index) {
  const auto type = device.getInfo<CL_DEVICE_TYPE>();
  return {.index = index,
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
          .max_work_group_size = device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>()};
}

/// Compute units of different vendors do not compare, so a card goes before an integrated GPU whatever they count.
auto expected_speed(const DeviceInfo& device) {
  return std::tuple(device.type == DeviceType::gpu, device.type == DeviceType::cpu, !device.shares_host_memory,
                    device.compute_units * device.clock_mhz);
}

}  // namespace

std::vector<DeviceInfo> list_devices() {
  if (handles().empty()) {
    fail(
        "no OpenCL device found. Install your GPU's OpenCL driver (on Debian or Ubuntu: nvidia-opencl-icd, "
        "mesa-opencl-icd or intel-opencl-icd), or pocl-opencl-icd to run on the CPU");
  }
  return checked("listing devices", [] {
    std::vector<DeviceInfo> devices;
    for (const auto& handle : handles()) devices.push_back(describe(handle, static_cast<int>(devices.size())));
    return devices;
  });
}

DeviceInfo pick_device(std::string_view choice, const std::vector<DeviceInfo>& devices) {
  std::vector<DeviceInfo> matches;
  std::ranges::copy_if(devices, std::back_inserter(matches), [&](const DeviceInfo& device) {
    return choice.empty() || choice == "all" || choice == std::to_string(device.index) ||
           (choice == "gpu" && device.type == DeviceType::gpu) || (choice == "cpu" && device.type == DeviceType::cpu);
  });
  if (choice.find(',') != std::string_view::npos || (choice == "all" && matches.size() > 1)) {
    fail("device \"{}\": kerf renders on one device at a time; `kerf devices` lists them", choice);
  }
  if (matches.empty()) fail("no device \"{}\"; `kerf devices` lists the {} found", choice, devices.size());
  return *std::ranges::max_element(matches, {}, expected_speed);
}

Device::Device(std::string_view choice)
    : info_(pick_device(choice)),
      handle_(handles().at(info_.index)),
      context_(checked("opening " + info_.name, [&] { return cl::Context(handle_); })) {}

}  // namespace kerf
