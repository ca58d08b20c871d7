#pragma once

#include "analysis/check/closest_points.hpp"
#include "bvh/box_tree.hpp"
#include "solid/half_edges.hpp"

namespace kerf::checking {

/// The slab test, for the part of a ray between two distances.
inline bool ray_meets(const Bounds& box, const glm::dvec3& from, const glm::dvec3& reciprocal_direction, double least,
                      double most) {
  const auto a = (box.low - from) * reciprocal_direction;
  const auto b = (box.high - from) * reciprocal_direction;
  return std::max(max_component(glm::min(a, b)), least) <= std::min(-max_component(-glm::max(a, b)), most);
}

/// A closed mesh that is not empty, with a BVH for queries in doubles.
class MeshTree {
 public:
  MeshTree(solid::IndexedMesh mesh, const std::stop_token& stop);

  [[nodiscard]] const solid::IndexedMesh& mesh() const { return mesh_; }
  [[nodiscard]] const Bounds& bounds() const { return bounds_; }
  [[nodiscard]] std::uint32_t size() const { return mesh_.triangles.size(); }
  /// Zero for a triangle with no area.
  [[nodiscard]] const glm::dvec3& normal(std::uint32_t triangle) const { return normals_[triangle]; }
  [[nodiscard]] Triangle triangle(std::uint32_t index) const {
    const auto& corners = mesh_.triangles[index];
    return {mesh_.vertices[corners.x], mesh_.vertices[corners.y], mesh_.vertices[corners.z]};
  }
  [[nodiscard]] Segment edge(std::uint32_t half_edge) const {
    return {mesh_.vertices[solid::corner_at(mesh_, half_edge)], mesh_.vertices[solid::corner_at(mesh_, half_edge, 1)]};
  }
  /// The unit vector that leads from a half-edge straight into its triangle.
  [[nodiscard]] glm::dvec3 way_in(std::uint32_t half_edge) const {
    const auto [from, to] = edge(half_edge);
    return glm::cross(normal(half_edge / 3), glm::normalize(to - from));
  }

  /// Calls `visit` with at least the triangles whose boxes pass `overlaps`.
  void for_each(const auto& overlaps, const auto& visit) const {
    tree_.for_each([&](const Bounds& box) { return overlaps(box.moved(origin_)); }, visit);
  }

  struct Hit {
    double distance;
    std::uint32_t triangle;
  };
  /// The nearest hit between two distances. The direction has length 1.
  [[nodiscard]] std::optional<Hit> cast(const glm::dvec3& from, const glm::dvec3& direction, double least,
                                        double most = HUGE_VAL) const;
  [[nodiscard]] bool contains(const glm::dvec3& point) const;
  /// From this surface to the other, if they are nearer than `most`. One of length `enough` ends the search.
  [[nodiscard]] std::optional<Segment> shortest_segment(const MeshTree& other, double most, double enough) const;

 private:
  solid::IndexedMesh mesh_;
  Bounds bounds_;
  glm::dvec3 origin_;  ///< Of the BVH, whose boxes are floats.
  std::vector<glm::dvec3> normals_;
  BoxTree tree_;
};

Bounds bounds_of(std::span<const glm::dvec3> points);

/// The middle of its largest triangle.
glm::dvec3 point_on(const solid::IndexedMesh& mesh);
/// Its center of mass, if that is inside it, or else a point that is.
glm::dvec3 point_within(const MeshTree& body);

/// Those of a closed mesh that hold a ball of that diameter somewhere.
std::vector<solid::IndexedMesh> thick_bodies(const solid::IndexedMesh& mesh, double diameter,
                                             const std::stop_token& stop);

}  // namespace kerf::checking
