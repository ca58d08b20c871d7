// A scene's tree as one closed mesh.
#pragma once

#include "scene/cropping.hpp"
#include "solid/indexed_mesh.hpp"
#include "solid/monitor.hpp"

namespace kerf::solid {

/// 1/5,000 of the diagonal of the solid's bounds.
double default_sagitta(const Node& solid);

/// Tolerances follow the longest side. This scale makes the bounds of a needle as short as they are wide, and leaves
/// any others as they are.
glm::dvec3 shortening_of(const Bounds& bounds);

/// The solid at time 0, before its own transform. It must be bounded, and each mesh in it must have an inside. The
/// facets of a curved surface have their corners on it, and are within `sagitta` of it.
IndexedMesh mesh_cropped_solid(const CroppedSolid& solid, double sagitta, const Monitor& monitor);

inline IndexedMesh mesh_solid(const Node& solid, double sagitta, const Monitor& monitor) {
  return mesh_cropped_solid(crop_operands(solid), sagitta, monitor);
}

}  // namespace kerf::solid
