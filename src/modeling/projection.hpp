// From surfaces in space to regions of the plane z = 0.
#pragma once

#include "modeling/region.hpp"

namespace kerf::modeling {

Region silhouette(const Triangles& surface, Grid grid);
/// The inside of a closed surface, at that height.
Region slice(const Triangles& surface, double z, Grid grid);

}  // namespace kerf::modeling
