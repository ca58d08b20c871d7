#pragma once

#include "scene/mesh.hpp"

namespace kerf::solid {

/// Triangles that share their vertices. Each runs counter-clockwise from outside.
struct IndexedMesh {
  std::vector<glm::dvec3> vertices;
  std::vector<glm::uvec3> triangles;
};

/// Joins the corners that are equal as floats, and drops the triangles that then have a corner twice.
IndexedMesh index_triangles(const Triangles& corners);
/// The same for a mesh, whose vertices become those floats.
void round_to_floats(IndexedMesh& mesh);
Triangles corners_of(const IndexedMesh& mesh);

/// Keeps the order of the others.
void drop_unused_vertices(IndexedMesh& mesh);

Bounds bounds_of(const IndexedMesh& mesh);
/// Of a closed mesh.
double volume_of(const IndexedMesh& mesh);
double area_of(const IndexedMesh& mesh);

/// Its length is twice the triangle's area.
inline glm::dvec3 area_vector(const std::vector<glm::dvec3>& vertices, const glm::uvec3& triangle) {
  return glm::cross(vertices[triangle.y] - vertices[triangle.x], vertices[triangle.z] - vertices[triangle.x]);
}

/// The finalizer of SplitMix64.
inline std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
  return bits ^ bits >> 31;
}

}  // namespace kerf::solid
