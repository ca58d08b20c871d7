#pragma once

#include <algorithm>

#include "kerf/device.hpp"

namespace kerf {

/// A number of work-items that grows with the device, for a launch that has not been timed.
struct WorkSize {
  size_t per_cpu_thread;
  size_t per_gpu_lane;

  [[nodiscard]] size_t on(const DeviceInfo& device) const {
    return device.type == DeviceType::cpu ? per_cpu_thread * std::max(device.compute_units, 1)
                                          : per_gpu_lane * std::max(device.lanes(), 1);
  }
};

}  // namespace kerf
