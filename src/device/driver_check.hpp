// Known-answer tests of a driver's arithmetic, and the precise forms that kernels fall back on where it fails them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "device/build_config.hpp"

namespace kerf {

struct DriverCheck {
  Fallbacks fallbacks;
  std::vector<std::string> findings;  ///< The reason for each fallback.
  std::vector<std::string> faults;    ///< Answers that are wrong even with the fallbacks.
  bool has_profiling = true;          ///< Whether its profiling events report real times.
};

/// Runs the check the first time that a device and driver are met, and keeps the result in the cache. Thread-safe.
DriverCheck check_driver(const DeviceInfo& device);

/// The result in the cache, if there is one. Runs nothing on the device.
std::optional<DriverCheck> stored_driver_check(const DeviceInfo& device);

/// A sentence each on the fallbacks, the timer and the faults, where there is anything to say.
std::vector<std::string> describe(const DriverCheck& check, const DeviceInfo& device);

}  // namespace kerf
