// Booleans and offsets of regions of the plane, by Clipper.
#pragma once

#include <stop_token>

#include "modeling/shapes.hpp"
#include "scene/node.hpp"

namespace kerf::modeling {

/// Clipper works in whole numbers.
enum class Grid {
  fine,      ///< Rounded to 2^-28, or to what suits a huge or a tiny outline.
  openscad,  ///< Truncated to 2^-16, as OpenSCAD 2021.01 does it.
};
enum class FillRule { even_odd, nonzero };
enum class Join { round, miter, chamfer };
enum class Cap { butt, square, round };

/// A round join has the facets of a circle with that many sides, but for its last one.
struct ArcFacets {
  int sides = 4;
  bool rounds_up = false;  ///< The last is shorter than the others. Else their number is rounded to the nearest.
};

/// The outlines may cross.
Region filled(const std::vector<Outline>& outlines, FillRule rule, Grid grid);
Region combined(CsgOp op, std::vector<Region> operands, Grid grid, const std::stop_token& stop);
Region offset(const Region& region, double distance, Join join, ArcFacets arcs, Grid grid);
/// What a pen of that width covers along an open line. A miter of more than twice the width is cut off.
Region stroke(const Outline& line, double width, Join join, Cap cap);
Region minkowski_sum(const Region& a, const Region& b, Grid grid, const std::stop_token& stop);
Region without_holes(const Region& region, Grid grid);
Region transformed(Region region, const glm::dmat4& matrix);

/// Counter-clockwise; empty if it has no area.
Region convex_hull(Outline points);

}  // namespace kerf::modeling
