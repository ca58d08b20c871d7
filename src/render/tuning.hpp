#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "device/program.hpp"

namespace kerf {

/// The name under which a kernel is timed and tuned. All the stages of tracing count as `trace`.
std::string reported_name(const std::string& kernel);

/// Settings that change a frame's speed but not its image.
struct Tuning {
  static constexpr LocalSize kUsualLocalSize{8, 8};

  BuildConfig build;
  LocalSize local_size = kUsualLocalSize;
  std::map<std::string, LocalSize> local_sizes;  ///< Local sizes by kernel, where they differ from the default.
  std::filesystem::path stored_in;               ///< The file that it was read from, if any.

  bool operator==(const Tuning& other) const {
    return build == other.build && local_size == other.local_size && local_sizes == other.local_sizes;
  }

  [[nodiscard]] LocalSize local_size_of(const std::string& kernel) const {
    return local_sizes.contains(kernel) ? local_sizes.at(kernel) : local_size;
  }

  /// The default size is clamped to the driver's limit. An explicit size is used as it is, or refused.
  [[nodiscard]] LocalSize local_size_for(const Kernel& kernel) const {
    const auto size = local_size_of(reported_name(kernel.name()));
    return size == kUsualLocalSize ? kernel.fitted(size) : size;
  }
};

Tuning default_tuning(const DeviceInfo& device);

/// The stored tuning of the device and driver, or the default, overridden by the options. A damaged file is ignored.
Tuning tuning_for(const DeviceInfo& device, const DeviceOptions& options);

/// Stores the tuning for later runs, and returns the file.
std::filesystem::path store_tuning(const DeviceInfo& device, const Tuning& tuning);

}  // namespace kerf
