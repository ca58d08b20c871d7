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

/// Subtracts a halfspace from each object, so that cuts are capped as exactly as any boolean. Unbounded objects, such
/// as a floor, stay whole. An open mesh is clipped by the kernels, and gets no cap.
void apply_section(Scene& scene, const SectionPlane& cut);

}  // namespace kerf
