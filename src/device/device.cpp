#include "device/device.hpp"

#include <algorithm>
#include <cstdlib>

#include "device/device_query.hpp"
#include "device/os.hpp"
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
    os::set_environment("POCL_CACHE_DIR", substitute.path().string());
  }
}

std::vector<cl::Device> find_devices() {
  if (!has_opencl()) return {};
  give_pocl_a_writable_cache();
  // PoCL would otherwise compile every kernel again for each local size, and none of those would reach our cache.
  if (const char* name = "POCL_WORK_GROUP_SPECIALIZATION"; std::getenv(name) == nullptr) os::set_environment(name, "0");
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
      repair_driver(platform);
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

}  // namespace

void load_drivers() { handles(); }

bool is_intel_cpu_runtime(const DeviceInfo& device) {
  return device.type == DeviceType::cpu && device.platform.starts_with("Intel(R)");
}

std::vector<DeviceInfo> list_devices() {
  if (handles().empty()) fail("no OpenCL device found{}", advice_for_no_device());
  static const auto devices = checked("listing devices", [] {
    std::vector<DeviceInfo> all;
    for (const auto& handle : handles()) all.push_back(query_device(handle, static_cast<int>(all.size())));
    return all;
  });
  return devices;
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
