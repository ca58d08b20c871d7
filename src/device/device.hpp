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

  /// Whether NVIDIA's own compiler builds its programs, which takes inline PTX and options of its own.
  [[nodiscard]] bool is_nvidia() const { return info_.platform == "NVIDIA CUDA"; }

 private:
  DeviceInfo info_;
  cl::Device handle_;
  cl::Context context_;
};

}  // namespace kerf
