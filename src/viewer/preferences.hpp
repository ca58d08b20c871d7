#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "kerf/picture.hpp"

namespace kerf::viewer {

constexpr double kFewestPanelLines = 4;

/// What the window remembers from one run to the next.
struct Preferences {
  std::optional<Size> size;
  bool tree = true;
  bool timings = true;
  bool axes = true;
  bool timings_of_models = false;
  bool bed = true;                                                ///< Under a model.
  double left_lines = 19, right_lines = 20.2, console_lines = 9;  ///< The sizes of those panels.
  std::map<std::string, bool> open_sections;
};

/// A damaged file is ignored.
Preferences load_preferences();
/// Like `note_recent`, it does nothing if the folder cannot be written.
void store_preferences(const Preferences& preferences);

/// The latest first. The list has a file of its own and is read afresh, so several windows can add to it.
std::vector<std::filesystem::path> recent_files();
void note_recent(const std::filesystem::path& file);

}  // namespace kerf::viewer
