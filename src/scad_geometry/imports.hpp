// The files that `import` and `surface` read. One that cannot be read gives nothing but a warning, as in OpenSCAD.
#pragma once

#include "modeling/region.hpp"
#include "scad/tree.hpp"

namespace kerf::scad {

/// Throws for a format that only OpenSCAD reads.
Triangles read_mesh(const op::Import& import, const std::stop_token& stop, std::vector<std::string>& warnings);

/// From an SVG or DXF file.
modeling::Region read_drawing(const op::Import& import, modeling::Grid grid, const std::stop_token& stop,
                              std::vector<std::string>& warnings);

/// From a PNG, or a text with a row of heights in each line.
Triangles read_height_map(const op::Surface& surface, std::vector<std::string>& warnings);

}  // namespace kerf::scad
