// Modellers write a half-space as a huge cube, and an endless bore as a huge cylinder. Rounding errors and tolerances
// follow the size of each operand, so such operands are cut down to the place where they matter before anything is
// rounded.
#pragma once

#include "scene/node.hpp"

namespace kerf {

struct CroppedSolid {
  /// The same solid, with the root's own attributes. No operand is much larger than the boolean that it is part of.
  Node tree;
  /// Encloses it at all times, before the root's transform. For an unbounded solid it is not finite.
  Bounds bounds;
};

CroppedSolid crop_operands(const Node& solid);

}  // namespace kerf
