#pragma once

#include "solid/polygons.hpp"

namespace kerf::solid {

/// The triangles of each polygon have just its edges as their boundary. If no edges cross, they do not overlap, and
/// none is much thinner than `tolerance` where that can be helped.
PaintedMesh triangulate(PolygonMesh mesh, double tolerance);

/// Fills outlines by the even-odd rule, with triangles that run counter-clockwise in the plane z = 0. The outlines may
/// cross and touch themselves and each other.
IndexedMesh triangulate_outlines(const std::vector<Outline>& outlines, const std::stop_token& stop);

}  // namespace kerf::solid
