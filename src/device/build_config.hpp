#pragma once

#include <filesystem>
#include <set>
#include <string>

#include "kerf/device.hpp"

namespace kerf {

/// Compile-time options of the kernels. Each is explained at its macro in `kernels/`.
struct BuildConfig {
  bool lockstep = false;
  int patience = 5;
  bool inline_ptx = false;
  int register_cap = 0;  ///< 0 leaves it to the compiler.
  std::string options;
  std::filesystem::path kernel_folder;  ///< Empty: the kernels in the binary.
  bool wavefront = false;               ///< `wavefront.cl` traces the frames that it can, in place of `frame.cl`.
  bool wavefront_at_any_size = false;   ///< Even a picture that is too small to gain from that.
  bool operator==(const BuildConfig&) const = default;
};

/// Whether the device uses NVIDIA's compiler, which accepts inline PTX and its own options.
bool is_nvidia(const DeviceInfo& device);

/// The variants that suit that kind of device.
BuildConfig default_build(const DeviceInfo& device);

/// `build`, overridden by the options. Throws if the device's compiler does not support the result.
BuildConfig with_overrides(BuildConfig build, const DeviceInfo& device, const DeviceOptions& options);

/// The configuration of a program that casts no rays, which all traversal variants can share.
BuildConfig without_traversal(const BuildConfig& build);

/// The macros of `kernels/util/math.cl` that a driver needs defined.
using Fallbacks = std::set<std::string>;

std::string compiler_options(const BuildConfig& build, const Fallbacks& fallbacks);
/// With the macros that suit that device's driver.
std::string compiler_options(const BuildConfig& build, const Fallbacks& fallbacks, const DeviceInfo& device);
/// With the fallbacks that its driver check has found, too.
std::string compiler_options(const BuildConfig& build, const DeviceInfo& device);

}  // namespace kerf
