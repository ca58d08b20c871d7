#pragma once

#include <filesystem>
#include <string>
#include <unordered_map>
#include <vector>

#include "io/scad/syntax.hpp"
#include "kerf/scene.hpp"
#include "scene/node.hpp"

namespace kerf::scad {

/// The subtrees that kerf has no shape for (hull, minkowski, text, ...), as OpenSCAD rendered them: a mesh, or a flat
/// outline as `sheet_of` gives it. Null where that came out empty.
using MeshedNodes = std::unordered_map<const Call*, NodePtr>;

/// What the paths and fonts in a source refer to.
struct SearchPaths {
  std::filesystem::path folder;
  std::vector<std::filesystem::path> fonts;
};

/// Hands the smallest such subtrees to OpenSCAD, several at once. Results are cached by their text, the contents
/// of the files that they import and OpenSCAD's version, so only what has changed is rendered again.
MeshedNodes mesh_with_openscad(const Source& source, const SearchPaths& paths, const LoadOptions& options,
                               std::vector<std::string>& warnings);

}  // namespace kerf::scad
