// The exact boundary of a boolean of any number of meshes, after QuickCSG (Douze, Franco and Raffin 2017).
//
// The operands are put on a fine grid and jittered, so that they are in general position: no faces are flush, and no
// edges meet. Every vertex of the result is then a vertex of an operand, or a point where an edge crosses a triangle,
// or one where three triangles meet. Every edge of it lies on an operand's edge, or on the line where two triangles
// cross. With F for the expression, and D for its difference across a triangle, behind less in front:
//
//   - a triangle f is on the result's boundary with the multiplicity Df F;
//   - the line where f and g cross bounds that part of f with the multiplicity Dg Df F;
//   - where h crosses that line, its multiplicity changes by Dh Dg Df F.
//
// So all follows from the winding numbers at those points, and no triangle has to be cut up. A k-d tree finds the
// points. It prunes the expression on the way down, so what lies deep in the solid or outside it costs little. Each
// point that counts leaves stubs on its lines, and those are then joined to edges.
//
// Beside F goes F times the label of the solid. Its differences give the label behind each face, and the borders where
// that changes. They also give faces between two labels within the solid, where the difference of F is zero.
//
// The predicates are exact, so the edges of each triangle form closed loops, and each has its opposite in another.
#pragma once

#include "solid/expression.hpp"
#include "solid/monitor.hpp"

namespace kerf::solid {

/// A directed edge of the part of an operand's triangle that bounds the result. That part is to its left.
struct FaceEdge {
  std::uint32_t triangle, from, to;
  Density multiplicity;
};

struct Arrangement {
  std::vector<glm::dvec3> vertices;  ///< The operands', and then the crossings. The jitter is taken out again.
  std::vector<FaceEdge> edges;
};

/// Relative to the size of all the operands.
constexpr double kLargestJitter = 0x1p-28;

/// The seed chooses the jitter. If that leaves a tie, which is most unlikely, the loops may not close.
/// It gives up if the work is over `patience` times what is in proportion, as where many operands are flush or meet
/// along one line. That may be infinite.
std::optional<Arrangement> arrange(const BooleanTree& tree, std::uint64_t seed, double patience,
                                   const Monitor& monitor);

}  // namespace kerf::solid
