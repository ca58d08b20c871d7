#pragma once

#include "modeling/shapes.hpp"
#include "scad/tree.hpp"

namespace kerf::scad {

/// How many slices OpenSCAD gives a twisted or scaled extrusion of that profile.
int slice_count(const op::LinearExtrude& extrusion, const modeling::Region& profile);

/// The profile, with the corners that OpenSCAD adds along its edges so that the sides follow the twist more closely.
modeling::Region divide_edges(const op::LinearExtrude& extrusion, modeling::Region profile);

}  // namespace kerf::scad
