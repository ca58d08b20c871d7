#include "scene/mesh.hpp"

#include <algorithm>
#include <array>

#include "util/fail.hpp"

namespace kerf {
namespace {

using Edge = std::array<float, 6>;

std::vector<Edge> unpaired_edges(const Mesh& mesh) {
  std::vector<Edge> forward;
  std::vector<Edge> backward;
  for (size_t i = 0; i < mesh.corners.size(); ++i) {
    const auto& a = mesh.corners[i];
    const auto& b = mesh.corners[i % 3 == 2 ? i - 2 : i + 1];
    const Edge there{a.x, a.y, a.z, b.x, b.y, b.z};
    const Edge back{b.x, b.y, b.z, a.x, a.y, a.z};
    if (there < back) forward.push_back(there);
    if (back < there) backward.push_back(back);
  }
  std::ranges::sort(forward);
  std::ranges::sort(backward);
  std::vector<Edge> unpaired;
  std::ranges::set_symmetric_difference(forward, backward, std::back_inserter(unpaired));
  return unpaired;
}

}  // namespace

bool is_closed(const Mesh& mesh) { return unpaired_edges(mesh).empty(); }

void require_closed(const Mesh& mesh) {
  const auto unpaired = unpaired_edges(mesh);
  if (unpaired.empty()) return;
  const Edge& edge = unpaired.front();
  fail(
      "{}: the mesh is not closed, so it cannot be part of a boolean: {} edges border a hole or a flipped face, "
      "such as ({}, {}, {}) to ({}, {}, {})",
      mesh.source, unpaired.size(), edge[0], edge[1], edge[2], edge[3], edge[4], edge[5]);
}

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
