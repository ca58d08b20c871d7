#include "cli/outputs.hpp"

#include <set>

#include "util/fail.hpp"
#include "util/os.hpp"

namespace kerf::cli {
namespace fs = std::filesystem;

Outputs::Outputs(std::vector<fs::path> files) : files_(std::move(files)) {
  // Devices and pipes are written to, not replaced.
  std::erase_if(files_, [](const fs::path& file) { return file.empty() || os::is_stream(file); });
  std::set<fs::path> seen;
  for (const auto& file : files_) {
    if (!seen.insert(os::canonical(file)).second)
      fail("{}: two outputs have this name; give each its own", file.string());
  }
}

void Outputs::protect(const fs::path& input) const {
  for (const auto& file : files_) {
    if (std::error_code ignored; fs::equivalent(file, input, ignored))
      fail("{}: it is an input of this command, and would be overwritten; choose another name for the output",
           file.string());
  }
}

LoadOptions Outputs::protecting(LoadOptions options) const {
  options.on_file = [outputs = *this](const fs::path& file) { outputs.protect(file); };
  return options;
}

}  // namespace kerf::cli
