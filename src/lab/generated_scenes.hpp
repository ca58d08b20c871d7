// The scenes of `kerf bench` that are made by code.
#pragma once

#include "scene/scene.hpp"

namespace kerf::lab {

/// A rippled tube along a torus knot, of 524,288 triangles.
Scene knot();

/// A plate less 2,500 flush, 16-sided holes.
Scene plate();

/// A printable part as OpenSCAD's libraries make one: twisted extrusions and faceted primitives that cut each other.
Scene gear();

}  // namespace kerf::lab
