#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <utility>

namespace kerf {

/// The major and the minor number of the version of a package that apt would install in the system at `root`.
/// Nothing if apt knows no such package, or if there is no apt.
std::optional<std::pair<int, int>> offered_version(const std::string& package, const std::filesystem::path& root = "/");

/// For advice: " (package NAME)" if apt offers it, and otherwise "".
std::string package_hint(const std::string& package, const std::filesystem::path& root = "/");

}  // namespace kerf
