#pragma once

#include "scene/scene.hpp"

namespace kerf {

/// Takes away all points p with dot(normal, p) > offset.
struct SectionPlane {
  glm::dvec3 normal{0, -1, 0};  ///< Of length 1.
  double offset = 0;
  bool operator==(const SectionPlane&) const = default;

  [[nodiscard]] double height_of(const glm::dvec3& point) const { return glm::dot(normal, point) - offset; }
};

/// The cut across an axis, at that coordinate or else through the middle of `subject`, that opens it towards the eye.
SectionPlane section_facing(const Camera& camera, int axis, const Bounds& subject, std::optional<double> at = {});

/// Marks the scene's objects for the kernels to clip and cap. Unbounded objects, such as a floor, stay whole. A mesh is
/// repaired if it is nearly closed; any other open mesh gets no cap.
void apply_section(Scene& scene, const SectionPlane& cut, bool by_part = false);

/// For a scene that has a section. Nothing else depends on where the plane is.
void move_section(Scene& scene, const SectionPlane& cut);

/// The solid that a section caps, or null.
MeshPtr capped_solid(const MeshPtr& mesh);

}  // namespace kerf
