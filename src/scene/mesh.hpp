#pragma once

#include <cstddef>
#include <cstdint>
#include <glm/glm.hpp>
#include <memory>
#include <numbers>
#include <string>
#include <vector>

#include "scene/bounds.hpp"
#include "util/memo.hpp"

namespace kerf {

struct Mesh;
using MeshPtr = std::shared_ptr<const Mesh>;

/// A closed polygon.
using Outline = std::vector<glm::dvec2>;

/// Three corners each, counter-clockwise from outside.
using Triangles = std::vector<glm::dvec3>;

/// A mesh as the boundary of a solid: closed, with the solid wherever its winding number is not zero.
struct SolidMesh {
  MeshPtr mesh;         ///< Null if it has no sensible inside.
  std::string message;  ///< What was repaired and where, or why there is no inside. Empty if there is nothing to say.
  bool was_closed = true;
  double filled_share = 0;  ///< The area of the holes that were filled, relative to the mesh's own.
};

/// Triangles, three corners each, counter-clockwise from outside.
struct Mesh {
  std::string source;  ///< The file, for messages.
  std::vector<glm::vec3> corners;
  std::vector<glm::vec3> normals;    ///< One a corner, or none. Zero is flat shading.
  std::vector<glm::vec4> uvs;        ///< Texture coordinates: two sets per corner, or none.
  std::vector<glm::vec4> colors;     ///< Linear RGBA: one a corner, or none.
  std::vector<std::uint32_t> parts;  ///< One a triangle, or none: an index into its node's `part_materials`.
  Bounds bounds;
  bool is_regular = false;        ///< Known to be closed, to face outwards, and not to pass through itself.
  std::vector<Outline> outlines;  ///< If it is their extrusion from z = 0 to 1.
  Triangles unrounded;            ///< The surface in doubles, if floats do not hold it.
  glm::dvec3 origin{0};  ///< Its local origin in the file's coordinates, for messages. Its node's transform adds it.

  Memo<SolidMesh> repaired;  ///< For `as_solid`.
  Memo<MeshPtr> joined;      ///< For `with_parts_joined`, in a model's first part.

  [[nodiscard]] size_t triangle_count() const { return corners.size() / 3; }
  /// Whether it has textures, vertex colors or several materials.
  [[nodiscard]] bool has_own_look() const { return !uvs.empty() || !colors.empty() || !parts.empty(); }

  void add_corner(const glm::vec3& corner) { bounds.add(corners.emplace_back(corner)); }
  /// Calls `visit` with each array that has an item for each corner.
  void for_each_corner_array(const auto& visit) {
    visit(corners);
    if (!normals.empty()) visit(normals);
    if (!uvs.empty()) visit(uvs);
    if (!colors.empty()) visit(colors);
  }
  /// The last triangle takes its place.
  void erase(size_t triangle) {
    const auto erase_from = [&](auto& values, size_t count) {
      for (size_t i = count; i-- > 0; values.pop_back()) values[count * triangle + i] = values.back();
    };
    for_each_corner_array([&](auto& values) { erase_from(values, 3); });
    if (!parts.empty()) erase_from(parts, 1);
  }
  void flip(size_t triangle) {
    for_each_corner_array([&](auto& values) { std::swap(values[3 * triangle + 1], values[3 * triangle + 2]); });
  }
};

/// Whether the mesh encloses almost no volume, as a pane or a thin bowl does. A few holes do not count.
bool is_thin_surface(const Mesh& mesh);

/// The generalized winding number: the triangles' solid angle over 4 pi (Van Oosterom and Strackee 1983).
template <class Corner>
double winding_number(const std::vector<Corner>& corners, const glm::dvec3& point) {
  double half_angles = 0;
  for (size_t i = 0; i < corners.size(); i += 3) {
    const auto toward = [&](size_t k) { return glm::normalize(glm::dvec3(corners[i + k]) - point); };
    const glm::dmat3 c{toward(0), toward(1), toward(2)};
    half_angles +=
        std::atan2(glm::determinant(c), 1 + glm::dot(c[0], c[1]) + glm::dot(c[1], c[2]) + glm::dot(c[2], c[0]));
  }
  return half_angles / (2 * std::numbers::pi);
}

/// Negative for a closed mesh that is inside out.
double signed_volume(const Mesh& mesh);

}  // namespace kerf
