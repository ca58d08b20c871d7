#include "device/device.hpp"

#include <algorithm>
#include <cstdlib>
#include <set>
#include <sstream>
#include <tuple>

#include "device/driver_advice.hpp"
#include "util/files.hpp"
#include "util/os.hpp"

namespace kerf {
namespace {

/// PoCL starts its threads when devices are listed. Their stacks hold the private memory of up to 4,096 work-items.
constexpr size_t kDriverStackBytes = size_t{64} << 20;

/// PoCL lists no device if it cannot write to its own cache, which lies beside kerf's.
void give_pocl_a_writable_cache() {
  if (std::getenv("POCL_CACHE_DIR") != nullptr || os::cache_folder().empty()) return;
  try {
    const auto own = os::cache_folder().parent_path() / "pocl" / "kcache";
    create_folder(os::cache_folder());
    require_writable((std::filesystem::exists(own) ? own : own.parent_path().parent_path()) / "trial");
  } catch (const std::exception&) {
    static const TemporaryFolder substitute;
    os::set_default_environment("POCL_CACHE_DIR", substitute.path().string());
  }
}

std::string advice_lines() {
  std::string lines;
  for (const auto& sentence : driver_advice()) lines += "\n" + sentence;
  return lines;
}

std::vector<cl::Device> find_devices() {
  give_pocl_a_writable_cache();
  // PoCL would otherwise compile every kernel again for each local size, and none of those would reach our cache.
  os::set_default_environment("POCL_WORK_GROUP_SPECIALIZATION", "0");
  std::vector<cl::Platform> platforms;
  std::vector<cl::Device> all;
  try {
    cl::Platform::get(&platforms);
  } catch (const cl::Error&) {
    return all;  // The loader reports "no drivers" as an error.
  }
  const size_t usual_stack = os::exchange_default_stack(kDriverStackBytes);
  for (const auto& platform : platforms) {
    std::vector<cl::Device> devices;
    try {
      platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
    } catch (const cl::Error&) {
      continue;  // A driver without its hardware must not hide the others.
    }
    all.insert(all.end(), devices.begin(), devices.end());
  }
  os::exchange_default_stack(usual_stack);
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

/// Compute units of different vendors do not compare, so a discrete GPU always ranks above an integrated one. Of
/// two drivers for the CPU, Intel's draws faster.
auto expected_speed(const DeviceInfo& device) {
  return std::tuple(device.type == DeviceType::gpu, device.type == DeviceType::cpu, !device.shares_host_memory,
                    is_intel_cpu_runtime(device), device.compute_units * device.clock_mhz);
}

}  // namespace

bool is_intel_cpu_runtime(const DeviceInfo& device) {
  return device.type == DeviceType::cpu && device.platform.starts_with("Intel(R)");
}

std::vector<DeviceInfo> list_devices() {
  if (handles().empty()) {
    const auto advice = advice_lines();
    fail("no OpenCL device found.{}\nTo run on the CPU, install pocl-opencl-icd",
         advice.empty() ? " A GPU needs its maker's OpenCL driver (on Debian: nvidia-opencl-icd, intel-opencl-icd or "
                          "mesa-opencl-icd)"
                        : advice);
  }
  return checked("listing devices", [] {
    std::vector<DeviceInfo> devices;
    for (const auto& handle : handles()) devices.push_back(describe(handle, static_cast<int>(devices.size())));
    return devices;
  });
}

std::vector<DeviceInfo> pick_devices(std::string_view choice, const std::vector<DeviceInfo>& devices) {
  auto ranked = devices;
  std::ranges::stable_sort(ranked, std::greater(), expected_speed);
  if (choice == "all") return ranked;
  std::set<int> named;
  std::istringstream words(std::string(choice) + ',');
  for (std::string word; std::getline(words >> std::ws, word, ',');) {
    const auto match = std::ranges::find_if(ranked, [&](const DeviceInfo& device) {
      return choice.empty() || word == std::to_string(device.index) ||
             (word == "gpu" && device.type == DeviceType::gpu) || (word == "cpu" && device.type == DeviceType::cpu);
    });
    if (match == ranked.end()) {
      fail("no device \"{}\"; `kerf devices` lists the {} found{}", word, devices.size(),
           word == "gpu" ? advice_lines() : "");
    }
    named.insert(match->index);
  }
  std::erase_if(ranked, [&](const DeviceInfo& device) { return !named.contains(device.index); });
  return ranked;
}

DeviceInfo pick_device(std::string_view choice, const std::vector<DeviceInfo>& devices) {
  return pick_devices(choice, devices).at(0);
}

std::vector<Device> open_devices(std::string_view choice) {
  std::vector<Device> devices;
  for (const auto& info : pick_devices(choice)) devices.emplace_back(std::to_string(info.index));
  return devices;
}

std::string names_of(const std::vector<DeviceInfo>& devices) {
  std::string names;
  for (const auto& device : devices) names += (names.empty() ? "" : " + ") + device.name;
  return names;
}

Device::Device(std::string_view choice)
    : info_(pick_device(choice)),
      handle_(handles().at(info_.index)),
      context_(checked("opening " + info_.name, [&] { return cl::Context(handle_); })) {}

bool Device::has_doubles() const { return handle_.getInfo<CL_DEVICE_DOUBLE_FP_CONFIG>() != 0; }

bool Device::has_float_images() const {
  if (handle_.getInfo<CL_DEVICE_IMAGE_SUPPORT>() == CL_FALSE) return false;
  std::vector<cl::ImageFormat> formats;
  checked("listing image formats",
          [&] { context_.getSupportedImageFormats(CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE2D, &formats); });
  return std::ranges::any_of(formats, [](const cl::ImageFormat& format) {
    return format.image_channel_order == CL_RGBA && format.image_channel_data_type == CL_FLOAT;
  });
}

size_t Device::largest_buffer_bytes() const { return handle_.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(); }

}  // namespace kerf
