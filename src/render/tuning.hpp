#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "device/program.hpp"

namespace kerf {

/// All that decides how fast a device draws a frame, and not what the frame shows.
struct Tuning {
  static constexpr LocalSize kUsualLocalSize{8, 8};

  BuildConfig build;
  LocalSize local_size = kUsualLocalSize;
  std::map<std::string, LocalSize> local_sizes;  ///< Of the kernels that have one of their own.
  std::filesystem::path stored_in;               ///< The file that it was read from, if any.

  bool operator==(const Tuning& other) const {
    return build == other.build && local_size == other.local_size && local_sizes == other.local_sizes;
  }

  [[nodiscard]] LocalSize local_size_of(const std::string& kernel) const {
    return local_sizes.contains(kernel) ? local_sizes.at(kernel) : local_size;
  }

  /// The usual size shrinks to what the driver allows. Any other was chosen, and is run as it is or refused.
  [[nodiscard]] LocalSize local_size_for(const Kernel& kernel) const {
    const auto size = local_size_of(kernel.name());
    return size == kUsualLocalSize ? kernel.fitted(size) : size;
  }
};

Tuning default_tuning(const DeviceInfo& device);

/// What is stored for the device and its driver, or else the default; but for what the options choose.
/// A damaged file counts as none.
Tuning tuning_for(const DeviceInfo& device, const DeviceOptions& options);

/// For every later run. Returns the file.
std::filesystem::path store_tuning(const DeviceInfo& device, const Tuning& tuning);

}  // namespace kerf
