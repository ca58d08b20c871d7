// Solids that rise from a region at 45 degrees on every side.
#pragma once

#include <functional>
#include <stop_token>

#include "modeling/shapes.hpp"

namespace kerf::modeling {

/// Its height is the distance to the boundary, so it has a cone at each reflex corner. That gets its share of the
/// `sides` of a circle.
Triangles voronoi_roof(const Region& region, const std::function<int(double radius)>& sides,
                       const std::stop_token& stop);

/// It has one flat face for each edge, and its ridges are the straight skeleton.
Triangles straight_roof(const Region& region, const std::stop_token& stop);

}  // namespace kerf::modeling
