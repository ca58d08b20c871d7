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
  std::vector<glm::vec4> uvs;      ///< In textures: two sets a corner, or none.
  std::vector<glm::vec3> colors;   ///< One a corner, or none.
  Bounds bounds;

  [[nodiscard]] size_t triangle_count() const { return corners.size() / 3; }
};

/// Whether the mesh has an inside: each edge must be walked equally often in both directions.
bool is_closed(const Mesh& mesh);

/// Throws, naming an edge, unless the mesh is closed.
void require_closed(const Mesh& mesh);

/// Whether the mesh encloses next to nothing, as a pane or a bowl of no thickness does. A few holes do not make it one.
bool is_thin_surface(const Mesh& mesh);

/// Negative for a closed mesh that is inside out.
double signed_volume(const Mesh& mesh);

}  // namespace kerf
