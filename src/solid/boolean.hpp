// Booleans of closed meshes, with a closed mesh as the result.
#pragma once

#include <optional>

#include "solid/expression.hpp"
#include "solid/monitor.hpp"

namespace kerf::solid {

/// Of the largest coordinate: two to four steps of a float.
constexpr double kFlushTolerance = 0x1p-22;

/// The regularized solid. Faces that are closer than the tolerance are flush, and leave no skin and no seam. That is
/// `kFlushTolerance` of the result's coordinates, or `least_tolerance`. An edge may have more than two triangles.
/// There is none only where operands of many labels are too crowded.
std::optional<PaintedMesh> evaluate_booleans(const BooleanTree& tree, double least_tolerance, const Monitor& monitor);

/// Readies a closed mesh that may pass through itself to be an operand: no two of its triangles have the same corners.
void remove_duplicate_triangles(IndexedMesh& mesh);

}  // namespace kerf::solid
