// `rotate_extrude`: a profile's x becomes the radius and its y the height.
#pragma once

#include <stop_token>

#include "scad/tree.hpp"

namespace kerf::scad {

/// OpenSCAD refuses such a profile, and `revolved` gives nothing for it.
constexpr std::string_view kCrossesAxis = " is left out, as its shape lies on both sides of the axis";

/// Keeps the booleans of the sheet. With `smooth` its surfaces are true ones.
NodePtr revolved(const Node& sheet, const op::RotateExtrude& rotation, bool smooth, const std::stop_token& stop);

}  // namespace kerf::scad
