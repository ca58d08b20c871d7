#pragma once

#include "io/drawing/drawing.hpp"

namespace kerf::drawings {

/// Joins lines at their ends, turning them where needed, until no more ends meet. Ends meet if they are in the same or
/// in neighboring cells of a grid with that spacing. A chain that meets itself ends exactly where it starts.
std::vector<Polyline> chain_lines(std::vector<Polyline> lines, double spacing);

}  // namespace kerf::drawings
