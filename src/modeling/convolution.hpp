#pragma once

#include <stop_token>

#include "solid/indexed_mesh.hpp"

namespace kerf::modeling {

/// A closed mesh whose winding number is positive in the Minkowski sum of the two, and zero elsewhere. `solid` is the
/// boundary of a solid. `convex` is an `any_hull_surface`.
solid::IndexedMesh convolve(const solid::IndexedMesh& solid, const Triangles& convex, const std::stop_token& stop);

}  // namespace kerf::modeling
