#pragma once

#include "scad/tree.hpp"

namespace kerf::scad {

/// A `.csg` that assigns this was not rounded to six digits, as OpenSCAD's are.
inline constexpr std::string_view kAllDigits = "$all_digits";

/// The text of a `.csg` file, which is a valid `.scad` too. Numbers keep all the digits that they have.
std::string to_csg(std::span<const Element> elements, bool is_rounded);

}  // namespace kerf::scad
