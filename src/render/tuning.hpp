#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "device/build.hpp"

namespace kerf {

/// All that decides how fast a device draws a frame, and not what the frame shows.
struct Tuning {
  Build build;
  LocalSize local_size{8, 8};
  std::map<std::string, LocalSize> local_sizes;  ///< Of the kernels that have one of their own.
  bool operator==(const Tuning&) const = default;

  [[nodiscard]] LocalSize local_size_of(const std::string& kernel) const {
    return local_sizes.contains(kernel) ? local_sizes.at(kernel) : local_size;
  }
};

Tuning default_tuning(const DeviceInfo& device);

/// What is stored for the device and its driver, or else the default; but for what the options choose.
/// A damaged file counts as none.
Tuning tuning_for(const DeviceInfo& device, const DeviceOptions& options);

/// For every later run. Returns the file.
std::filesystem::path store_tuning(const DeviceInfo& device, const Tuning& tuning);

}  // namespace kerf
