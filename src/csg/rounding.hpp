#pragma once

#include <glm/glm.hpp>

#include "scene/bounds.hpp"

namespace kerf {

/// Bounds how far OpenSCAD's six digits may have moved a point, through a chain of transforms.
class Rounding {
 public:
  /// Below `inner`, which is itself rounded. `outer` is where that chain has got to.
  [[nodiscard]] Rounding through(const glm::dmat4& outer, const glm::dmat4& inner) const;

  /// For each axis, of any point of `extent`, whose own coordinates are rounded too.
  [[nodiscard]] glm::dvec3 of(const Bounds& extent, const glm::dmat4& transform) const;

 private:
  glm::dmat4 error_{0};  ///< Of each entry of the whole transform.
};

}  // namespace kerf
