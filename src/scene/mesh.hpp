#pragma once

#include <cstddef>
#include <glm/glm.hpp>
#include <string>
#include <vector>

#include "scene/bounds.hpp"

namespace kerf {

/// Triangles, three corners each, counter-clockwise from outside.
struct Mesh {
  std::string source;  ///< The file, for messages.
  std::vector<glm::vec3> corners;
  std::vector<glm::vec3> normals;  ///< One a corner, or none for flat shading.
  std::vector<glm::vec4> uvs;      ///< Texture coordinates: two sets per corner, or none.
  std::vector<glm::vec3> colors;   ///< One a corner, or none.
  Bounds bounds;

  [[nodiscard]] size_t triangle_count() const { return corners.size() / 3; }
};

/// Whether the mesh is closed: each edge is used equally often in both directions.
bool is_closed(const Mesh& mesh);

/// Throws, naming an edge, unless the mesh is closed.
void require_closed(const Mesh& mesh);

/// Whether the mesh encloses almost no volume, as a pane or a thin bowl does. A few holes do not count.
bool is_thin_surface(const Mesh& mesh);

/// Negative for a closed mesh that is inside out.
double signed_volume(const Mesh& mesh);

}  // namespace kerf
