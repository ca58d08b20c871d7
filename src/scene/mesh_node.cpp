#include "scene/mesh_node.hpp"

#include <algorithm>

#include "scene/local_origin.hpp"
#include "scene/mesh_repair.hpp"

namespace kerf {

NodePtr make_mesh_node(Triangles triangles, Mesh mesh) {
  Bounds bounds;
  for (const auto& corner : triangles) bounds.add(corner);
  // The thickness of a sheet says nothing of its size.
  if (!mesh.outlines.empty()) bounds.high.z = bounds.low.z;
  const auto origin = choose_local_origin(bounds);
  mesh.origin = origin;
  for (auto& corner : triangles) corner -= origin;
  for (auto& outline : mesh.outlines) {
    for (auto& corner : outline) corner -= glm::dvec2(origin);
  }

  mesh.corners.reserve(triangles.size());
  for (size_t i = 0; i < triangles.size(); i += 3) {
    const std::array<glm::vec3, 3> corners{triangles[i], triangles[i + 1], triangles[i + 2]};
    if (corners[0] == corners[1] || corners[1] == corners[2] || corners[2] == corners[0]) continue;
    for (const auto& corner : corners) mesh.add_corner(corner);
  }
  if (mesh.corners.empty()) return make_node({.shape = CsgOp::unite});
  if (!std::ranges::equal(triangles, mesh.corners, [](const auto& a, const auto& b) { return a == glm::dvec3(b); }))
    mesh.unrounded = std::move(triangles);
  return make_node({.shape = std::make_shared<const Mesh>(std::move(mesh)), .transform = translation(origin)});
}

Triangles triangles_of(const Mesh& mesh) {
  return mesh.unrounded.empty() ? Triangles(mesh.corners.begin(), mesh.corners.end()) : mesh.unrounded;
}

Triangles solid_surface(const MeshPtr& mesh) { return triangles_of(*as_solid(mesh).mesh); }

}  // namespace kerf
