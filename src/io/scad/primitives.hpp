#pragma once

#include <string_view>

#include "io/scad/syntax.hpp"
#include "kerf/scene.hpp"
#include "scene/node.hpp"

namespace kerf::scad {

/// How many facets OpenSCAD gives a circle of that radius. With `smooth` it is 0, for a true circle, unless `$fn` is so
/// small that it was chosen for its shape: a nut has `$fn = 6`.
int sides_of(const Parameters& parameters, double radius, bool smooth);

/// A cube, sphere, cylinder or polyhedron; or a square, circle or polygon as a sheet.
/// Null where a size is zero, negative or not finite, of which OpenSCAD makes nothing.
NodePtr primitive_of(std::string_view name, const Parameters& parameters, const LoadOptions& options);

}  // namespace kerf::scad
