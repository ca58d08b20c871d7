#pragma once

#include "scad/tree.hpp"

namespace kerf::scad {

enum class CsgForm {
  as_evaluated,
  for_any_version,  ///< With `rotate` in place of a `rotate_extrude`'s `start`, on whose default the versions differ.
};

/// The text of a `.csg` file, which is a valid `.scad` too. Numbers keep all their digits.
std::string to_csg(std::span<const Element> elements, CsgForm form);

}  // namespace kerf::scad
