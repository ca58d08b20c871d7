#pragma once

#include "modeling/region.hpp"

namespace kerf::modeling {

/// The shadow of a solid on the plane z = 0.
Region silhouette(const Node& solid, Grid grid, const std::stop_token& stop);
/// What of a solid lies in that plane, with any faces that do.
Region cut_at_zero(const Node& solid, Grid grid, const std::stop_token& stop);

}  // namespace kerf::modeling
