// Scene nodes for primitives and for triangles. A 2D shape is stored as a sheet: its extrusion from z = 0 to z = 1.
#pragma once

#include <stop_token>

#include "modeling/shapes.hpp"
#include "scad/tree.hpp"
#include "scene/mesh_node.hpp"

namespace kerf::scad {

/// How many facets a circle of that radius gets. With `smooth` it is 0, for a true circle, unless `$fn` is so small
/// that it was chosen for its shape: a nut has `$fn = 6`.
int sides_of(const Resolution& resolution, double radius, bool smooth);

/// Of a cube, sphere, cylinder, square or circle.
std::optional<Node::Shape> shape_of(const Operation& operation, bool smooth);

std::vector<Outline> outlines_of(const op::Polygon& polygon);

/// Fills the outlines by the even-odd rule.
NodePtr sheet_of(std::vector<Outline> outlines, const std::string& source, const std::stop_token& stop);

}  // namespace kerf::scad
