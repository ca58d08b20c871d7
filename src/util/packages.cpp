#include "util/packages.hpp"

#include <cstdio>

#include "util/process.hpp"

namespace kerf {

std::optional<std::pair<int, int>> offered_version(const std::string& package, const std::filesystem::path& root) {
  if (os::find_program("apt-cache").empty()) return std::nullopt;
  // A bare name that apt does not know would be taken as a pattern.
  const auto policy =
      Process({"/usr/bin/env", "LC_ALL=C", "apt-cache", "-o", "Dir=" + root.string(), "-o",
               "Dir::State::status=" + (root / "var/lib/dpkg/status").string(), "policy", "^" + package + "$"})
          .wait();
  const size_t line = policy.out.find("Candidate: ");
  std::pair version(0, 0);
  if (line == std::string::npos ||
      std::sscanf(policy.out.c_str() + line, "Candidate: %d.%d", &version.first, &version.second) < 1)
    return std::nullopt;
  return version;
}

std::string package_hint(const std::string& package, const std::filesystem::path& root) {
  return offered_version(package, root) ? " (package " + package + ")" : "";
}

}  // namespace kerf
