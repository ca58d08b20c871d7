#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "kerf/scene.hpp"

namespace kerf::scad {

/// What a run of the user's `openscad` gave.
struct Export {
  std::string bytes;                  ///< Empty if there was nothing to export.
  std::vector<std::string> messages;  ///< Its warnings and echoes, with their lines.
};

/// Evaluates a model to the text of a `.csg`, and reports the files that it read to `options.on_file`.
/// Throws, with OpenSCAD's errors, if that fails.
Export evaluate(const std::filesystem::path& model, const LoadOptions& options);

/// Renders a script to a binary STL or, if it is flat, to an SVG. `location` says where it came from.
Export render_script(const std::string& script, bool flat, const std::string& location, const LoadOptions& options);

/// The line that `openscad --version` prints; empty if there is no such program.
std::string program_version(const std::stop_token& stop);

/// Whether one of a scene's warnings is only what its model has echoed.
bool is_echo(const std::string& warning);

}  // namespace kerf::scad
