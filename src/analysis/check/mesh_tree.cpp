#include "analysis/check/mesh_tree.hpp"

#include <algorithm>

#include "solid/bodies.hpp"
#include "solid/polygons.hpp"

namespace kerf::checking {
namespace {

double distance_between(const Bounds& a, const Bounds& b) {
  return glm::length(glm::max(glm::max(a.low - b.high, b.low - a.high), 0.0));
}

/// A lower bound of the distance between two triangles.
double distance_from_plane(const glm::dvec3& point, const glm::dvec3& normal, const Triangle& other) {
  const auto height = [&](size_t i) { return glm::dot(other.at(i) - point, normal); };
  const auto [low, high] = std::minmax({height(0), height(1), height(2)});
  return std::max(low, -high);
}

std::uint32_t largest_triangle(const solid::IndexedMesh& mesh) {
  const auto area = [&](const glm::uvec3& each) { return glm::length(solid::area_vector(mesh.vertices, each)); };
  return std::ranges::max_element(mesh.triangles, {}, area) - mesh.triangles.begin();
}

/// The ball is tried against each face, at the middle and toward each corner.
bool holds_ball(const solid::IndexedMesh& mesh, double diameter, const std::stop_token& stop) {
  // The inradius is at least the volume over the area.
  if (2 * solid::volume_of(mesh) >= diameter * solid::area_of(mesh)) return true;
  const MeshTree body(mesh, stop);
  const auto fits_at = [&](const glm::dvec3& center) {
    bool fits = true;
    body.for_each(
        [&](const Bounds& box) {
          return fits && distance_between(box, {center, center}) < diameter / 2;
        },
        [&](std::uint32_t other) {
          fits &= glm::distance(closest_point(body.triangle(other), center), center) >= 0.499 * diameter;
        });
    return fits && body.contains(center);
  };
  for (std::uint32_t i = 0; i < body.size(); ++i) {
    const auto corners = body.triangle(i);
    const auto middle = center_of(corners);
    for (const auto& toward : {middle, corners[0], corners[1], corners[2]}) {
      if (fits_at((middle + toward - diameter * body.normal(i)) / 2.0)) return true;
    }
  }
  return false;
}

}  // namespace

MeshTree::MeshTree(solid::IndexedMesh mesh, const std::stop_token& stop)
    : mesh_(std::move(mesh)), bounds_(solid::bounds_of(mesh_)), origin_(bounds_.center()) {
  std::vector<FloatBox> boxes;
  for (std::uint32_t i = 0; i < size(); ++i) {
    const auto area = area_vector(triangle(i));
    normals_.push_back(area == glm::dvec3(0) ? area : glm::normalize(area));
    boxes.push_back(triangle_box(bounds_of(triangle(i)).moved(-origin_)));
  }
  tree_ = {boxes, stop};
}

std::optional<MeshTree::Hit> MeshTree::cast(const glm::dvec3& from, const glm::dvec3& direction, double least,
                                            double most) const {
  const auto reciprocal = 1.0 / (direction + 1e-100);
  std::optional<Hit> nearest;
  for_each([&](const Bounds& box) { return ray_meets(box, from, reciprocal, least, most); },
           [&](std::uint32_t index) {
             const auto distance = intersect(triangle(index), from, direction);
             if (distance && *distance > least && *distance < most) nearest = {most = *distance, index};
           });
  return nearest;
}

bool MeshTree::contains(const glm::dvec3& point) const {
  const auto direction = glm::normalize(solid::kOblique);
  const auto hit = bounds_.contains(point) ? cast(point, direction, 0) : std::nullopt;
  return hit && glm::dot(normal(hit->triangle), direction) > 0;
}

std::optional<Segment> MeshTree::shortest_segment(const MeshTree& other, double most, double enough) const {
  std::optional<Segment> shortest;
  const auto is_nearer = [&](const Bounds& a, const Bounds& b) {
    return most > enough && distance_between(a, b) < most;
  };
  const auto measure_from = [&](std::uint32_t own) {
    const auto a = triangle(own);
    const auto around = bounds_of(a);
    const auto measure_to = [&](std::uint32_t theirs) {
      const auto b = other.triangle(theirs);
      if (distance_from_plane(a[0], normal(own), b) >= most) return;
      if (distance_from_plane(b[0], other.normal(theirs), a) >= most) return;
      const auto segment = closest_points(a, b);
      if (length_of(segment) >= most) return;
      shortest = segment;
      // The many pairs of parallel faces that tie with this one are then skipped.
      most = length_of(segment) - enough / 100;
    };
    other.for_each([&](const Bounds& box) { return is_nearer(box, around); }, measure_to);
  };
  for_each([&](const Bounds& box) { return is_nearer(box, other.bounds()); }, measure_from);
  return shortest;
}

Bounds bounds_of(std::span<const glm::dvec3> points) {
  Bounds bounds;
  for (const auto& point : points) bounds.add(point);
  return bounds;
}

glm::dvec3 point_on(const solid::IndexedMesh& mesh) {
  const auto& corners = mesh.triangles[largest_triangle(mesh)];
  return (mesh.vertices[corners.x] + mesh.vertices[corners.y] + mesh.vertices[corners.z]) / 3.0;
}

glm::dvec3 point_within(const MeshTree& body) {
  if (const auto center = solid::centroid_of(body.mesh()); body.contains(center)) return center;
  const auto face = largest_triangle(body.mesh());
  const auto from = center_of(body.triangle(face));
  const auto exit = body.cast(from, -body.normal(face), 1e-9 * glm::length(body.bounds().size()));
  return from - (exit ? exit->distance / 2 : 0) * body.normal(face);
}

std::vector<solid::IndexedMesh> thick_bodies(const solid::IndexedMesh& mesh, double diameter,
                                             const std::stop_token& stop) {
  auto bodies = solid::split_bodies(mesh);
  std::erase_if(bodies, [&](const solid::IndexedMesh& body) { return !holds_ball(body, diameter, stop); });
  return bodies;
}

}  // namespace kerf::checking
