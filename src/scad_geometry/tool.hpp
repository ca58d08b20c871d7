// Runs the user's OpenSCAD: the program that KERF_OPENSCAD names, or else the first that is found.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "kerf/scene.hpp"

namespace kerf::scad {

/// What a run gave.
struct Export {
  std::string bytes;                  ///< Empty if there was nothing to export.
  std::vector<std::string> messages;  ///< Its warnings and echoes, with their lines.
};

/// Evaluates a model to the text of a `.csg`, and reports the files that it read to `options.on_file`.
/// Throws, with the model's name and OpenSCAD's errors, if that fails.
Export run_to_csg(const std::filesystem::path& model, const LoadOptions& options);

/// Renders to a format such as "binstl" or "svg". Its errors name no place.
Export render_script(std::string script, const std::vector<std::filesystem::path>& fonts, const std::string& format,
                     const std::stop_token& stop);

/// The line that `openscad --version` prints; empty if there is no such program.
std::string program_version(const std::stop_token& stop);

}  // namespace kerf::scad
