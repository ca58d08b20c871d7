// The files that `import` and `surface` read. One that cannot be read gives no triangles and a warning, as in OpenSCAD.
#pragma once

#include "kerf/scene.hpp"
#include "modeling/shapes.hpp"
#include "scad/tree.hpp"

namespace kerf::scad {

Triangles read_mesh(const std::filesystem::path& file, const LoadOptions& options, std::vector<std::string>& warnings);

/// From a PNG, or a text with a row of heights in each line.
Triangles read_height_map(const op::Surface& surface, std::vector<std::string>& warnings);

}  // namespace kerf::scad
