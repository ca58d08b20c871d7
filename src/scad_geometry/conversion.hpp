#pragma once

#include "scad_geometry/geometry.hpp"
#include "scene/scene.hpp"

namespace kerf::scad {

/// The solid that OpenSCAD would export for a prepared element; for a 2D one, a sheet. Its colors go to `scene`.
NodePtr convert(const Element& root, Geometry& geometry, const LoadOptions& options, Scene& scene);

}  // namespace kerf::scad
