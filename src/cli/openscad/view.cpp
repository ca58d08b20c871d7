#include "cli/openscad/view.hpp"

#include "scene/degrees.hpp"
#include "util/fail.hpp"

namespace kerf::cli::openscad {

Viewport viewport_from_eye(const glm::dvec3& eye, const glm::dvec3& target) {
  const auto away = eye - target;
  const double across = glm::length(glm::dvec2(away));
  const double heading = across > 0 ? atan2_degrees(away.x, -away.y) : 0;
  return {target, {atan2_degrees(across, away.z), 0, heading < 0 ? heading + 360 : heading}, glm::length(away)};
}

Viewport choose_viewport(const Framing& framing, const scad::Viewport& model, const Bounds& bounds) {
  auto viewport = framing.camera.value_or(Viewport());
  if (framing.yields_to(model)) {
    return {model.target.value_or(viewport.target), model.rotation.value_or(viewport.rotation),
            model.distance.value_or(viewport.distance), std::clamp(model.fov.value_or(viewport.fov), 0.1, 179.0)};
  }
  if (framing.camera && !framing.views_all) return viewport;
  if (bounds.empty()) return {.rotation = viewport.rotation};
  if (!framing.camera || framing.centers) viewport.target = bounds.center();
  const double radius = glm::length(bounds.size()) / 2 + glm::distance(bounds.center(), viewport.target);
  viewport.distance = radius / sin_degrees(viewport.fov / 2);
  return viewport;
}

Camera camera_of(const Viewport& viewport, bool is_orthographic) {
  if (viewport.distance == 0) fail("--camera: the distance is zero; give another, or add --viewall");
  const auto axes = rotation_matrix(viewport.rotation);
  return {viewport.target + axes[2] * viewport.distance, viewport.target, axes[1], viewport.fov, is_orthographic};
}

}  // namespace kerf::cli::openscad
