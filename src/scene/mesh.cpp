#include "scene/mesh.hpp"

namespace kerf {

bool is_thin_surface(const Mesh& mesh) {
  constexpr double kMaxOpening = 0.1;
  // The area vectors of a closed surface cancel, so their sum measures its holes.
  glm::dvec3 opening(0);
  double area = 0;
  for (size_t i = 0; i < mesh.corners.size(); i += 3) {
    const glm::dvec3 a = mesh.corners[i];
    const auto face = glm::cross(glm::dvec3(mesh.corners[i + 1]) - a, glm::dvec3(mesh.corners[i + 2]) - a);
    opening += face;
    area += glm::length(face);
  }
  return glm::length(opening) > kMaxOpening * area;
}

double signed_volume(const Mesh& mesh) {
  const auto corner = [&](size_t i) { return glm::dvec3(mesh.corners[i]) - mesh.bounds.center(); };
  double volume = 0;
  for (size_t i = 0; i < mesh.corners.size(); i += 3) {
    volume += glm::dot(corner(i), glm::cross(corner(i + 1), corner(i + 2))) / 6;
  }
  return volume;
}

}  // namespace kerf
