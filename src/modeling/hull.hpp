// Convex hulls, by Qhull.
#pragma once

#include "modeling/shapes.hpp"

namespace kerf::modeling {

/// Sorted, and each only once.
Points distinct(Points points);

/// Empty if it has no volume.
Triangles hull_surface(const Points& points);

/// The hull as a closed surface even if it is flat: then each of its triangles is there once for each side. A segment
/// or a point is a triangle with equal corners.
Triangles any_hull_surface(const Points& points);

}  // namespace kerf::modeling
