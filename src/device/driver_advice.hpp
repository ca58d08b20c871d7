#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace kerf {

/// What to install or set, in a sentence for each maker's GPU that is in the machine. It reads Linux's /sys, /dev and
/// /etc under `root`.
std::vector<std::string> driver_advice(const std::filesystem::path& root = "/");

}  // namespace kerf
