#pragma once

#include "scad/tree.hpp"

namespace kerf::scad {

/// The text of a `.csg` file, which is a valid `.scad` too. Numbers keep all their digits.
std::string to_csg(std::span<const Element> elements);

}  // namespace kerf::scad
