#pragma once

#include <optional>

#include "scene/camera.hpp"
#include "viewer/layout.hpp"

namespace kerf::viewer {

/// Converts between world space and window coordinates, which run right and down from the top left corner.
struct Projection {
  Camera camera;
  Rect picture;
  CameraAxes axes = axes_of(camera);

  [[nodiscard]] double depth_of(const glm::dvec3& point) const { return glm::dot(point - camera.eye, axes.forward); }

  /// How much of the world one unit of the window covers at that depth.
  [[nodiscard]] double pixel_size_at(double depth) const {
    return 2 * half_height(camera) / picture.size().y *
           (camera.orthographic ? glm::distance(camera.eye, camera.target) : depth);
  }

  /// None behind the eye.
  [[nodiscard]] std::optional<glm::dvec2> project(const glm::dvec3& point) const {
    const auto offset = point - camera.eye;
    if (depth_of(point) <= 0) return std::nullopt;
    return picture.center() +
           glm::dvec2(glm::dot(offset, axes.right), -glm::dot(offset, axes.up)) / pixel_size_at(depth_of(point));
  }

  [[nodiscard]] glm::dvec3 unproject(const glm::dvec2& position, double depth) const {
    const auto aside = (position - picture.center()) * pixel_size_at(depth);
    return camera.eye + depth * axes.forward + aside.x * axes.right - aside.y * axes.up;
  }
};

}  // namespace kerf::viewer
