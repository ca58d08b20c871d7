// OpenCL drivers, as they differ between systems.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "device/opencl.hpp"

namespace kerf {

/// If the platform is a driver that would abort on valid kernels, makes it compile them. Call it once a platform,
/// before anything is built there.
void repair_driver(const cl::Platform& platform);

/// What to install or set, in a sentence for each maker's GPU that is in the machine. On Linux it reads /sys, /dev and
/// /etc under `root`, and names a package only if apt's lists there offer it.
std::vector<std::string> driver_advice(const std::filesystem::path& root = "/");

/// That advice and how to run on the CPU, as lines to append to an error.
std::string advice_for_no_device(const std::filesystem::path& root = "/");

}  // namespace kerf
