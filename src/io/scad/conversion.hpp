#pragma once

#include "io/scad/meshing.hpp"
#include "io/scad/syntax.hpp"
#include "scene/scene.hpp"

namespace kerf::scad {

/// The solid that OpenSCAD would export; for a 2D model, a thin extrusion. Colors and warnings go to `scene`.
NodePtr convert(const Source& source, const MeshedNodes& meshed, const LoadOptions& options, Scene& scene);

}  // namespace kerf::scad
