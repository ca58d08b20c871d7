#pragma once

#include "modeling/shapes.hpp"
#include "scad/tree.hpp"

namespace kerf::scad {

/// How many slices OpenSCAD 2021.01 gives a twisted or scaled extrusion of that profile.
int slice_count(const op::LinearExtrude& extrusion, const modeling::Region& profile);

}  // namespace kerf::scad
