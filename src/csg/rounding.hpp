#pragma once

#include <glm/glm.hpp>

#include "scene/bounds.hpp"

namespace kerf {

/// Bounds how far OpenSCAD's six digits may have moved a point, through a chain of transforms.
class Rounding {
 public:
  /// The error below the rounded transform `inner`. `outer` is the product of the transforms above it.
  [[nodiscard]] Rounding through(const glm::dmat4& outer, const glm::dmat4& inner) const;

  /// The error on each axis of any point of `extent`, whose own coordinates are rounded too.
  [[nodiscard]] glm::dvec3 of(const Bounds& extent, const glm::dmat4& transform) const;

 private:
  glm::dmat4 error_{0};  ///< The error of each entry of the accumulated transform.
};

}  // namespace kerf
