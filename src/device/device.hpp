#pragma once

#include <string>
#include <string_view>

#include "device/opencl.hpp"
#include "kerf/device.hpp"

namespace kerf {

/// An opened device. Each has a context of its own, since devices of different platforms cannot share one.
class Device {
 public:
  /// `choice` is as for `pick_device`.
  explicit Device(std::string_view choice);

  [[nodiscard]] const DeviceInfo& info() const { return info_; }
  [[nodiscard]] const cl::Device& handle() const { return handle_; }
  [[nodiscard]] const cl::Context& context() const { return context_; }

  /// A device that is opened again is another.
  bool operator==(const Device& other) const { return context_() == other.context_(); }

  [[nodiscard]] bool has_doubles() const;
  [[nodiscard]] bool has_float_images() const;
  [[nodiscard]] size_t largest_buffer_bytes() const;

 private:
  DeviceInfo info_;
  cl::Device handle_;
  cl::Context context_;
};

/// `choice` is as for `pick_devices`.
std::vector<Device> open_devices(std::string_view choice);

/// Joined by " + ".
std::string names_of(const std::vector<DeviceInfo>& devices);

bool is_intel_cpu_runtime(const DeviceInfo& device);

/// Now, and not when a device is first needed. A system that has none is no error here.
void load_drivers();

}  // namespace kerf
