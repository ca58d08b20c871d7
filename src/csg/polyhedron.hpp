#pragma once

#include <array>
#include <optional>

#include "bvh/box_tree.hpp"
#include "csg/convex_polygon.hpp"
#include "csg/halfspace.hpp"
#include "csg/rounding.hpp"
#include "scene/facets.hpp"

namespace kerf {

/// An orthonormal frame whose Z is the normal of a plane.
struct PlaneFrame {
  PlaneFrame(const glm::dvec3& point, const glm::dvec3& z, const glm::dvec3& tangent)
      : origin(point), y(glm::normalize(glm::cross(z, tangent))), x(glm::cross(y, z)), normal(z) {}

  [[nodiscard]] glm::dvec2 project(const glm::dvec3& point) const {
    return {glm::dot(point - origin, x), glm::dot(point - origin, y)};
  }
  [[nodiscard]] double height_of(const glm::dvec3& point) const { return glm::dot(point - origin, normal); }
  [[nodiscard]] glm::dvec3 lift(const glm::dvec2& point) const { return origin + point.x * x + point.y * y; }

  glm::dvec3 origin, y, x, normal;
};

/// A primitive that is given by its faces: a closed mesh or, as `facet_count` allows, another shape.
struct PolyhedralOperand {
  std::uint32_t halfspace;
  Node::Shape shape;
  glm::dmat4 to_object;
  std::optional<Rounding> rounding;
  std::vector<MaterialId> materials;  ///< Of a mesh that has its own look: one for each part.

  [[nodiscard]] const Mesh* mesh() const {
    return std::holds_alternative<MeshPtr>(shape) ? std::get<MeshPtr>(shape).get() : nullptr;
  }
};

/// An operand's faces, in its object's frame. It holds the points whose winding number is not zero.
struct Polyhedron {
  /// A triangle or a convex quadrilateral.
  struct Face {
    std::array<glm::dvec3, 4> storage;
    size_t corner_count;
    glm::dvec3 normal{0};  ///< Zero if the face has no area.
    double tolerance = 0;  ///< How far rounding may have moved it from a face that was meant to be flush.

    [[nodiscard]] std::span<const glm::dvec3> corners() const { return {storage.data(), corner_count}; }
    [[nodiscard]] double height_of(const glm::dvec3& point) const { return glm::dot(point - storage[0], normal); }
    [[nodiscard]] Bounds bounds() const;
  };

  /// Where a line meets a face.
  struct Crossing {
    std::uint32_t face;
    double height;
    int sign;  ///< What the winding number gains there, on the way down.
  };

  Polyhedron(PolyhedralOperand placed, const std::stop_token& stop);

  /// Errs only towards `partial`.
  [[nodiscard]] Containment classify(const Bounds& region) const;

  /// With the Z axis of a frame, at least those above `-depth`. The axis must pass through no edge.
  [[nodiscard]] std::vector<Crossing> crossings(const PlaneFrame& frame, double depth) const;

  /// Whether its triangles differ in more than shape.
  [[nodiscard]] bool has_attributes() const;

  PolyhedralOperand operand;
  std::vector<Face> faces;  ///< Of a mesh: its triangles, in order.
  BoxTree tree;
  Bounds bounds;
  double tolerance = 0;  ///< The largest of any face.
  bool is_regular;       ///< As for a mesh, but that a mirror turns its faces inwards.
  bool is_mirrored;
};

}  // namespace kerf
