// Where OpenSCAD puts its camera.
#pragma once

#include "scad/evaluate.hpp"
#include "scene/camera.hpp"

namespace kerf::cli::openscad {

/// `$vpt`, `$vpr`, `$vpd` and `$vpf`.
struct Viewport {
  glm::dvec3 target{0}, rotation{55, 0, 25};
  double distance = 140, fov = 22.5;
};

struct Framing {
  std::optional<Viewport> camera;
  bool views_all = false, centers = false, is_orthographic = false;

  /// Whether the model's own variables decide the view.
  [[nodiscard]] bool yields_to(const scad::Viewport& model) const {
    return !camera && (model.rotation || model.target || model.distance || model.fov);
  }
};

Viewport viewport_from_eye(const glm::dvec3& eye, const glm::dvec3& target);

/// `--camera` holds over what the model assigns. With neither, the view is of all the bounds.
Viewport choose_viewport(const Framing& framing, const scad::Viewport& model, const Bounds& bounds);

Camera camera_of(const Viewport& viewport, bool is_orthographic);

}  // namespace kerf::cli::openscad
