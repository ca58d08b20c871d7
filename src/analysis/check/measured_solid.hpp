#pragma once

#include <functional>

#include "kerf/check.hpp"
#include "scene/node.hpp"
#include "solid/indexed_mesh.hpp"

namespace kerf::checking {

/// A solid as a mesh, with its integrals. Those of a curved solid are extrapolated from two meshes.
struct MeasuredSolid {
  struct Body {
    glm::dvec3 point;  ///< Of its surface.
    double volume;
  };

  solid::IndexedMesh mesh;
  std::vector<Body> bodies;
  double sagitta = 0;  ///< How far the mesh may be from the surface.
  Estimate volume, area;
  glm::dvec3 center{0};  ///< Of its mass.
  double center_error = 0;
};

/// Makes a mesh whose facets are within the given sagitta of the surface.
using Mesher = std::function<solid::IndexedMesh(double)>;

MeasuredSolid measure_solid(const Mesher& mesher, double sagitta);
MeasuredSolid measure_solid(const Node& solid, const std::stop_token& stop);

/// Lengths below this are rounding: 2e-5 of the largest coordinate, since a `.csg` file has six digits. Unless the
/// numbers are so rounded, coordinates count from a local origin.
double resolution_of(const Bounds& bounds, bool is_rounded = false);

}  // namespace kerf::checking
