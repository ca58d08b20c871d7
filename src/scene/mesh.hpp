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
  Bounds bounds;

  [[nodiscard]] size_t triangle_count() const { return corners.size() / 3; }
};

/// Whether the mesh has an inside: each edge must be walked equally often in both directions.
bool is_closed(const Mesh& mesh);

/// Throws, naming an edge, unless the mesh is closed.
void require_closed(const Mesh& mesh);

/// Negative for a closed mesh that is inside out.
double signed_volume(const Mesh& mesh);

}  // namespace kerf
