// What hulls, sums, offsets and projections need to know of a tree of nodes. None of its shapes is curved.
//
// A 2D shape is a sheet, between z = 0 and 1. An operand may be flat, and a sheet that is one needs only its outlines.
#pragma once

#include <stop_token>

#include "modeling/region.hpp"

namespace kerf::modeling {

/// A node for a surface that is kept even if floats would make nothing of it.
NodePtr make_operand_node(const Triangles& surface, const Mesh& mesh);
/// A sheet with no triangles.
NodePtr make_outline_node(Region region);

/// Calls `visit` with each node that the tree is the union of, and the transform of that node's own space.
void for_each_united(const Node& tree, const std::function<void(const Node&, const glm::dmat4&)>& visit);

/// One of those.
struct Member {
  const Node* node;
  glm::dmat4 transform;

  /// Its geometry alone, in the tree's space.
  [[nodiscard]] Node placed() const {
    return {.shape = node->shape, .children = node->children, .transform = transform};
  }
};
std::vector<Member> members_of(const Node& tree);

/// The boundary of a node, before its own transform. That of a mesh with no inside is its triangles.
Triangles surface_of(const Node& node, const std::stop_token& stop);

/// Points that have the same convex hull as a solid or, but for their z, as a sheet.
Points corners_of(const Node& solid, const std::stop_token& stop);
Points corners_of_sheet(const Node& sheet, Grid grid, const std::stop_token& stop);

/// Of a sheet that is a primitive. A true circle becomes a polygon.
std::vector<Outline> outlines_of(const Node::Shape& shape);
Region region_of(const Node& sheet, Grid grid, const std::stop_token& stop);

}  // namespace kerf::modeling
