#pragma once

#include "scad/tree.hpp"

namespace kerf::cli::openscad {

/// In OpenSCAD's preview each 2D shape is a solid, one unit thick. So it shows beside 3D ones, and may be tilted.
void thicken_2d_shapes(scad::Element& element);

}  // namespace kerf::cli::openscad
