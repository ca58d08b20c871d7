// What can be told of a model from its name and its definitions alone.
#pragma once

#include "util/files.hpp"

namespace kerf {

inline bool is_openscad_file(const std::filesystem::path& file) {
  return extension_of(file) == ".scad" || extension_of(file) == ".csg";
}

/// The NAME of "NAME=VALUE".
inline std::string_view defined_name(std::string_view definition) {
  return definition.substr(0, definition.find_first_of(" ="));
}

}  // namespace kerf
