// Runs the user's OpenSCAD: the program that KERF_OPENSCAD names, or else the first that is found.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "kerf/scene.hpp"

namespace kerf::scad {

/// What a run gave.
struct Export {
  std::string bytes;
  std::vector<std::string> messages;  ///< Its warnings and echoes, with their lines.
};

/// Evaluates a model to the text of a `.csg`, and reports the files that it read to `options.on_file`.
/// Throws, with the model's name and OpenSCAD's errors, if that fails.
Export run_to_csg(const std::filesystem::path& model, const LoadOptions& options);

}  // namespace kerf::scad
