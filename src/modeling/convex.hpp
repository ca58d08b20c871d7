// Convex polyhedra. Each is given by points of which it is the hull, as Qhull finds that.
#pragma once

#include <optional>
#include <stop_token>

#include "modeling/shapes.hpp"
#include "scene/node.hpp"

namespace kerf::modeling {

/// A union of convex polyhedra.
using Pieces = std::vector<Points>;

/// Empty if it has no volume.
Triangles hull_surface(const Points& points);
/// The points that are corners of the hull; all of them, if it has no volume.
Points hull_corners(const Points& points);

bool is_convex(const Triangles& surface);

// Each gives nothing if the result has too many pieces.
/// An intersection or a difference. Each piece is split by the planes of the other operand.
std::optional<Pieces> combined(CsgOp op, Pieces a, const Pieces& b, const std::stop_token& stop);
std::optional<Pieces> minkowski_sum(const Pieces& a, const Pieces& b, const std::stop_token& stop);

}  // namespace kerf::modeling
