#pragma once

#include <functional>

#include "scene/node.hpp"

namespace kerf::openscad {

/// `rotate_extrude`: a sheet's x becomes the radius and its y the height. `sides_at` gives the facets of a full turn at
/// a radius, or 0 for true surfaces. Null if the sheet lies on both sides of the axis, which OpenSCAD refuses.
SharedNode revolved(const Node& sheet, double degrees, const std::function<int(double)>& sides_at);

}  // namespace kerf::openscad
