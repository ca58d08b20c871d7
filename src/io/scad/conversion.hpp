#pragma once

#include "io/scad/meshing.hpp"
#include "io/scad/syntax.hpp"
#include "scene/scene.hpp"

namespace kerf::openscad {

/// The solid that OpenSCAD would export; of a flat model, its sheet. Colors and warnings go to `scene`.
SharedNode convert(const Source& source, const Baked& baked, const LoadOptions& options, Scene& scene);

}  // namespace kerf::openscad
