#pragma once

#include "solid/polygons.hpp"

namespace kerf::solid {

/// Splits each edge where a vertex of one of its polygons is within `tolerance` of it, or where another edge of that
/// polygon crosses it. An edge is split in all polygons that have it. Slivers and skins then cancel, and what is left
/// of each polygon can be triangulated.
void split_at_junctions(PolygonMesh& mesh, double tolerance, const std::stop_token& stop);

}  // namespace kerf::solid
