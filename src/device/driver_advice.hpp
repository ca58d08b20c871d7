#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace kerf {

/// What to install or set, in a sentence for each maker's GPU that is in the machine. It reads Linux's /sys, /dev and
/// /etc under `root`, and names a package only if apt's lists there offer it.
std::vector<std::string> driver_advice(const std::filesystem::path& root = "/");

/// That advice and how to run on the CPU, as lines to append to an error.
std::string advice_for_no_device(const std::filesystem::path& root = "/");

}  // namespace kerf
