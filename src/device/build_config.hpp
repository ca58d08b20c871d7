#pragma once

#include <filesystem>
#include <set>
#include <string>

#include "kerf/device.hpp"

namespace kerf {

/// How kernels are compiled. The variants are explained where `kernels/` uses them, in capitals.
struct BuildConfig {
  bool lockstep = false;
  int patience = 5;
  bool inline_ptx = false;
  int register_cap = 0;  ///< 0 leaves it to the compiler.
  std::string options;
  std::filesystem::path kernel_folder;  ///< Empty: the kernels in the binary.
  bool operator==(const BuildConfig&) const = default;
};

/// Whether NVIDIA's own compiler builds its programs, which takes inline PTX and options of its own.
bool is_nvidia(const DeviceInfo& device);

/// The variants that suit that kind of device.
BuildConfig default_build(const DeviceInfo& device);

/// `build`, but for what the options choose. Throws if the device's compiler cannot do that.
BuildConfig with_overrides(BuildConfig build, const DeviceInfo& device, const DeviceOptions& options);

/// For a program that casts no rays, and so need not be compiled again for each way of casting them.
BuildConfig without_traversal(const BuildConfig& build);

/// The macros of `kernels/util/math.cl` that a driver needs defined.
using Fallbacks = std::set<std::string>;

std::string compiler_options(const BuildConfig& build, const Fallbacks& fallbacks);
/// With the fallbacks of that device's driver.
std::string compiler_options(const BuildConfig& build, const DeviceInfo& device);

}  // namespace kerf
