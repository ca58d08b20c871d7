#pragma once

#include <set>

#include "cli/openscad/view.hpp"
#include "raster/flat_picture.hpp"

namespace kerf::cli::openscad {

/// In place of a file's name.
constexpr auto kStandardStream = "-";

struct Output {
  std::filesystem::path file;
  std::string format;  ///< An extension without its dot, or "binstl".

  /// Whether it is made of the model's solid or outline.
  [[nodiscard]] bool is_geometry() const { return format != "echo" && format != "csg" && format != "png"; }
};

struct Arguments {
  std::filesystem::path file;
  std::vector<Output> outputs;
  std::vector<std::string> definitions;
  std::filesystem::path presets_file;
  std::optional<std::string> preset;
  std::filesystem::path dependency_file;
  std::string make_command;
  bool is_quiet = false, has_hard_warnings = false;
  bool is_snapshot = false;
  std::optional<int> frames;

  Framing framing;
  raster::PictureStyle style;

  std::set<std::string> summary;
  std::filesystem::path summary_file;

  std::vector<std::string> unhonored;  ///< A sentence for each flag that has no effect.
};

/// None if the line only asks for help or the version, which is then printed. Throws `Error`.
std::optional<Arguments> parse_arguments(const std::vector<std::string>& words);

}  // namespace kerf::cli::openscad
