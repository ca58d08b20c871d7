#pragma once

#include <filesystem>
#include <vector>

#include "kerf/scene.hpp"

namespace kerf::cli {

/// The files that a command is going to write. None may be a file that it reads, or another of them.
class Outputs {
 public:
  /// Empty paths are left out. Throws if two are the same file.
  explicit Outputs(std::vector<std::filesystem::path> files);

  /// Throws if it is one of the outputs, under any name.
  void protect(const std::filesystem::path& input) const;
  /// Load options that fail as soon as an output would be read.
  [[nodiscard]] LoadOptions protecting(LoadOptions options) const;

 private:
  std::vector<std::filesystem::path> files_;
};

}  // namespace kerf::cli
