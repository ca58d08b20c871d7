#include "csg/polyhedron.hpp"

#include <algorithm>
#include <numbers>
#include <utility>

namespace kerf {
namespace {

using Faces = std::vector<Polyhedron::Face>;

Faces faces_of(const Node::Shape& shape) {
  Faces faces;
  if (const auto* mesh = std::get_if<MeshPtr>(&shape)) {
    const auto& corners = (*mesh)->corners;
    faces.reserve(corners.size() / 3);
    for (size_t i = 0; i < corners.size(); i += 3) faces.push_back({{corners[i], corners[i + 1], corners[i + 2]}, 3});
    return faces;
  }
  loft_of(shape).for_each_face([&](std::span<const glm::dvec3> face) {
    if (face.size() == 4) return faces.push_back({{face[0], face[1], face[2], face[3]}, 4});
    for_each_triangle(0, face.size() - 1, [&](size_t a, size_t b, size_t c) {
      faces.push_back({{face[a], face[b], face[c]}, 3});
    });
  });
  return faces;
}

void place(Polyhedron::Face& face, const PolyhedralOperand& operand, double least_tolerance) {
  const auto rounding = operand.rounding ? 2.0 * operand.rounding->of(face.bounds(), operand.to_object) : glm::dvec3(0);
  for (auto& corner : face.storage) corner = operand.to_object * glm::dvec4(corner, 1);
  const auto corners = face.corners();
  const auto area = glm::cross(corners[2] - corners[0], corners.back() - corners[1]);
  const auto bounds = face.bounds();
  // The normal of a thinner sliver is all rounding error.
  if (glm::length(area) > 1e-12 * max_component(bounds.size()) * max_component(bounds.reach()))
    face.normal = glm::normalize(area);
  face.tolerance =
      std::max(least_tolerance, glm::dot(glm::abs(face.normal), rounding + ROUNDING_ERROR / 2.0 * bounds.reach()));
}

}  // namespace

Bounds Polyhedron::Face::bounds() const {
  Bounds box{storage[0], storage[0]};
  for (const auto& corner : corners()) box = {glm::min(box.low, corner), glm::max(box.high, corner)};
  return box;
}

Polyhedron::Polyhedron(PolyhedralOperand placed, const std::stop_token& stop)
    : operand(std::move(placed)),
      faces(faces_of(operand.shape)),
      is_regular(operand.mesh() == nullptr || operand.mesh()->is_regular),
      is_mirrored(glm::determinant(operand.to_object) < 0) {
  // A rotation mixes the axes, so even a face at coordinate zero has some error.
  const double least_tolerance =
      1e-9 * max_component(transformed(shape_bounds(operand.shape), operand.to_object).reach());
  std::vector<FloatBox> boxes(faces.size());
  for (size_t i = 0; i < faces.size(); ++i) {
    place(faces[i], operand, least_tolerance);
    boxes[i] = float_box(faces[i].bounds().grown(glm::dvec3(faces[i].tolerance)));
    bounds.add(faces[i].bounds());
    tolerance = std::max(tolerance, faces[i].tolerance);
  }
  tree = BoxTree(boxes, stop);
}

Containment Polyhedron::classify(const Bounds& region) const {
  const auto center = region.center();
  const auto half = region.size() / 2.0;
  const auto plane_meets_region = [&](std::uint32_t index) {
    const Face& face = faces[index];
    return std::abs(face.height_of(center)) <= glm::dot(glm::abs(face.normal), half) + face.tolerance;
  };
  if (tree.any_of([&](const Bounds& box) { return box.overlaps(region); }, plane_meets_region))
    return Containment::partial;
  if (!bounds.contains(region)) return Containment::empty;
  const auto point = center + half * glm::dvec3(std::numbers::inv_pi, std::numbers::log10e, 0);
  int winding = 0;
  for (const auto& crossing : crossings({point, {0, 0, 1}, {1, 0, 0}}, 0))
    winding += crossing.height > 0 ? crossing.sign : 0;
  return winding != 0 ? Containment::full : Containment::empty;
}

std::vector<Polyhedron::Crossing> Polyhedron::crossings(const PlaneFrame& frame, double depth) const {
  const auto inverse = glm::clamp(1.0 / frame.normal, -1e100, 1e100);
  const auto axis_meets = [&](const Bounds& box) {
    const auto a = (box.low - frame.origin) * inverse;
    const auto b = (box.high - frame.origin) * inverse;
    return std::max(max_component(glm::min(a, b)), -depth) <= -max_component(-glm::max(a, b));
  };
  std::vector<Crossing> found;
  tree.for_each(axis_meets, [&](std::uint32_t index) {
    const Face& face = faces[index];
    const double facing = glm::dot(face.normal, frame.normal);
    auto previous = frame.project(face.corners().back());
    for (const auto& corner : face.corners()) {
      const auto point = frame.project(corner);
      if (perp_dot(std::exchange(previous, point), point) * facing <= 0) return;
    }
    found.push_back({index, -face.height_of(frame.origin) / facing, facing > 0 ? 1 : -1});
  });
  return found;
}

bool Polyhedron::has_attributes() const {
  const Mesh* mesh = operand.mesh();
  return mesh != nullptr && (mesh->has_own_look() || !mesh->normals.empty());
}

}  // namespace kerf
