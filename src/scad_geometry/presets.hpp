// The Customizer's presets: a JSON file with `parameterSets`, in which every value is a string.
#pragma once

#include <filesystem>

#include "kerf/scene.hpp"
#include "scad/variables.hpp"

namespace kerf::scad {

/// Where OpenSCAD keeps those of a model.
inline std::filesystem::path presets_file_of(std::filesystem::path model) { return model.replace_extension(".json"); }

/// None if there is no such file, or it is not a file of presets.
std::vector<std::string> preset_names(const std::filesystem::path& file);

struct Preset {
  std::vector<std::string> definitions;  ///< "NAME=VALUE" for each of the model's variables that it sets.
  std::vector<std::string> warnings;     ///< One for each value that is not applied.

  /// Over the definitions that are there.
  void apply(LoadOptions& options) const;
};

/// Throws if there is no such preset, or if the model cannot be parsed.
Preset read_preset(const std::filesystem::path& model, const std::filesystem::path& file, const std::string& name);

/// Stores the variables' values, and keeps all else that the file and that preset hold. Throws rather than replace a
/// file of another kind.
void save_preset(const std::filesystem::path& file, const std::string& name, const std::vector<Variable>& variables);

}  // namespace kerf::scad
