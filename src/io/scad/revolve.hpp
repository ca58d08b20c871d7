#pragma once

#include <functional>

#include "io/scad/syntax.hpp"
#include "scene/node.hpp"

namespace kerf::scad {

/// The sweep of a `rotate_extrude`, in degrees counter-clockwise from its profile's plane.
struct Arc {
  double start, sweep;

  [[nodiscard]] bool is_full() const { return sweep == 360; }
};

/// With no `start`, as in OpenSCAD 2021.01, a full turn starts at -X and a partial one at +X.
Arc arc_of(const Parameters& parameters);

/// `rotate_extrude`: a sheet's x becomes the radius and its y the height. `sides_at` gives the facets of a full turn at
/// a radius, or 0 for true surfaces. Null if the sheet lies on both sides of the axis, which OpenSCAD refuses.
NodePtr revolved(const Node& sheet, Arc arc, const std::function<int(double)>& sides_at, const std::stop_token& stop);

}  // namespace kerf::scad
