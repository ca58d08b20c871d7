#pragma once

#include <stop_token>

#include "csg/expression.hpp"

namespace kerf {

/// The part of a solid's surface that lies on its polyhedra.
struct Boundary {
  Mesh mesh;  ///< Its triangles overlap slightly where they were cut.
  std::vector<gpu::FaceMaterial> materials;
  std::vector<Bounds> undecided;  ///< Around what is left to cells, since another kind of surface may cross it.
};

/// Boundary evaluation (Requicha and Voelcker 1985). Each face is clipped by itself, so no error spreads.
Boundary evaluate_boundary(const Solid& solid, const std::stop_token& stop);

}  // namespace kerf
