// The flat faces of boxes, and of OpenSCAD's faceted cones and spheres.
#pragma once

#include <span>

#include "scene/node.hpp"

namespace kerf {

/// A horizontal circle about the Z axis, on which a faceted solid has corners.
struct Ring {
  double radius, z;
};

/// How many rings a sphere has. None is at a pole.
inline int ring_count(const Sphere& sphere) { return (sphere.sides + 1) / 2; }
/// Counted from the bottom.
Ring ring_of(const Sphere& sphere, int index);
/// The direction from the axis at which facet `index` starts.
glm::dvec2 facet_direction(Facets facets, int index);

/// A convex polyhedron whose corners lie on rings, all in the same directions from the axis.
struct Loft {
  std::vector<Ring> rings;             ///< From the bottom up. The first or the last may be a point.
  std::vector<glm::dvec2> directions;  ///< Counter-clockwise.

  [[nodiscard]] glm::dvec3 corner(size_t ring, size_t side) const {
    return {rings[ring].radius * directions[side], rings[ring].z};
  }
  /// Calls `visit` with the corners of each face, counter-clockwise from outside.
  void for_each_face(const std::function<void(std::span<const glm::dvec3>)>& visit) const;
  [[nodiscard]] Triangles surface() const;
};

/// About how many faces a box, a faceted cone or a faceted sphere has. None for any other shape.
std::optional<size_t> facet_count(const Node::Shape& shape);

/// Of a shape that has a `facet_count`.
Loft loft_of(const Node::Shape& shape);

/// Triangulates the corners from `first` to `last` of a convex polygon by recursive halving. Unlike those of a fan,
/// most of the triangles are short.
void for_each_triangle(size_t first, size_t last, const auto& visit) {
  if (last - first < 2) return;
  const size_t middle = (first + last) / 2;
  visit(first, middle, last);
  for_each_triangle(first, middle, visit);
  for_each_triangle(middle, last, visit);
}

}  // namespace kerf
