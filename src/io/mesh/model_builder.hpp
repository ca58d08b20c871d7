// What the readers of all mesh formats share: from vertices and faces to a group of placed meshes.
#pragma once

#include <span>
#include <unordered_map>

#include "io/mesh/source.hpp"

namespace kerf::meshes {

/// Vertex attributes. All but the positions may be empty.
struct Vertices {
  std::vector<glm::dvec3> positions;
  std::vector<glm::vec3> normals;
  std::vector<glm::vec4> uvs, colors;
};

/// The corners of a triangle, as indices.
using Corners = std::array<std::uint32_t, 3>;

class ModelBuilder {
 public:
  explicit ModelBuilder(const Source& source) : source_(source) {}

  /// With room for so many triangles. `finish` may still move its corners to a local origin.
  [[nodiscard]] std::shared_ptr<Mesh> new_mesh(size_t triangles = 0);

  /// Returns whether it was added: one that reaches to infinity is only counted. Throws for a NaN.
  bool add_triangle(Mesh& mesh, const std::array<glm::dvec3, 3>& corners);
  bool add_triangle(Mesh& mesh, const Vertices& vertices, const Corners& corners);

  /// The triangles of a face, which may be concave, as indices into `face`. They last until the next call.
  std::span<const Corners> triangulate(std::span<const glm::dvec3> positions, std::span<const std::uint32_t> face);

  void skip_points_or_lines(size_t count) { without_area_ += count; }

  /// Adds a node that holds a mesh, unless that is empty.
  void place(NodePtr part, const glm::dmat4& transform = glm::dmat4(1));
  [[nodiscard]] Bounds bounds() const { return finite_bounds(model_); }

  /// Throws if the file had no triangles.
  NodePtr finish();

 private:
  struct Draft {
    std::shared_ptr<Mesh> mesh;
    std::vector<glm::dvec3> exact_corners;  ///< They are kept only as long as the mesh is far from zero.
  };

  void move_to_local_origins();

  const Source& source_;
  std::unordered_map<const Mesh*, Draft> drafts_;
  Node model_;
  std::vector<Corners> face_triangles_;
  size_t triangles_ = 0, infinite_ = 0, without_area_ = 0;
};

/// Makes `material` draw the mesh's colors. If they are all the same, they move from the mesh to the material.
void use_colors(Mesh& mesh, Material& material);

/// From 0 to 1. A NaN becomes 0.
glm::vec4 saturated(const glm::vec4& color);
/// From sRGB, as every format but glTF has it.
glm::vec4 linear_color(const glm::vec3& color);

/// A file's order means nothing, but where glass overlaps the later object wins, so inner objects go last.
void sort_outermost_first(Node& model);

}  // namespace kerf::meshes
