#pragma once

#include "solid/polygons.hpp"

namespace kerf::solid {

struct Triangulation : PaintedMesh {
  bool has_overlaps = false;  ///< Some polygon's edges cross. The volume is right even then, but not the area.
};

/// The triangles of each polygon have just its edges as their boundary. None is much thinner than `tolerance` where
/// that can be helped.
Triangulation triangulate(PolygonMesh mesh, double tolerance);

/// Fills outlines by the even-odd rule, with triangles that run counter-clockwise in the plane z = 0. The outlines may
/// cross and touch themselves and each other.
IndexedMesh triangulate_outlines(const std::vector<Outline>& outlines, const std::stop_token& stop);

}  // namespace kerf::solid
