// Readies an evaluated tree for geometry.
#pragma once

#include "scad/evaluate.hpp"

namespace kerf::scad {

/// Takes out what `%` marks. What OpenSCAD makes nothing of becomes an empty group, with a warning: 2D among 3D, a size
/// of zero, a flattening matrix, a missing file. Sets each element's hash. Throws if a number is past a limit.
/// Returns the complaint about the first number that is too large for anything but an operand.
std::optional<std::string> prepare(Element& root, const Evaluation& evaluation, const std::stop_token& stop,
                                   std::vector<Diagnostic>& warnings);

struct MarkedElement {
  Element element;
  glm::dmat4 transform;
  Overlay::Kind kind;
};

/// Copies of what `#` and `%` mark.
std::vector<MarkedElement> marked_elements(const Element& root);

}  // namespace kerf::scad
