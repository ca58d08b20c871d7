// The faces of a solid between the arrangement and its triangles.
#pragma once

#include "solid/arrangement.hpp"

namespace kerf::solid {

/// A unit vector along which no two things of a model are likely to line up.
constexpr glm::dvec3 kOblique(0.4385, 0.7071, 0.5547);

struct Edge {
  std::uint32_t from, to;
  /// Twice the paint to its left, less that to its right. A border between two paints is a pair of opposite edges,
  /// which share that.
  Paint jump{0};

  [[nodiscard]] std::uint64_t undirected() const {
    return std::uint64_t{std::min(from, to)} << 32 | std::max(from, to);
  }
};

/// All of a solid's surface that lies in one plane, as closed loops in no order. Where they wind counter-clockwise, as
/// seen from one side, the surface faces that side.
struct Polygon {
  int axis = 0;  ///< The one that is nearest to its normal.
  std::vector<Edge> edges;
  bool is_even_odd = false;  ///< The edges' directions do not count then, and all of it faces along the axis.
};

/// Each edge has its opposite in some polygon. Every step keeps that, and keeps the loops closed, whatever it decides
/// by rounded numbers. So the surface stays closed.
struct PolygonMesh {
  std::vector<glm::dvec3> vertices;
  std::vector<Polygon> polygons;
};

/// Welds the vertices that are within `tolerance` of each other, and gives all triangles that lie in one plane within
/// it one polygon. The two sides of a skin or a seam between flush faces cancel there.
PolygonMesh merge_flush_faces(const BooleanTree& tree, Arrangement arrangement, double tolerance);

/// Sets `target[v]` for each of `members`, to one of them that is within `tolerance` and is its own target.
void weld_vertices(const std::vector<glm::dvec3>& vertices, const std::vector<std::uint32_t>& members, double tolerance,
                   std::vector<std::uint32_t>& target);

/// Removes the edges that have no length, and the pairs that are opposite and part no paints.
void cancel_opposite_edges(std::vector<Edge>& edges);

bool has_closed_loops(const PolygonMesh& mesh);

/// Removes each vertex that only divides a straight edge.
void dissolve_straight_vertices(PolygonMesh& mesh, double tolerance);

}  // namespace kerf::solid
