#include "scene/camera.hpp"

#include <algorithm>
#include <cmath>

namespace kerf {

CameraAxes axes_of(const Camera& camera) {
  const auto forward = glm::normalize(camera.target - camera.eye);
  auto right = glm::cross(forward, glm::normalize(camera.up));
  if (glm::length(right) < 1e-9) {
    right = glm::cross(forward, std::abs(forward.y) < 0.9 ? glm::dvec3(0, 1, 0) : glm::dvec3(0, 0, 1));
  }
  right = glm::normalize(right);
  return {right, glm::cross(right, forward), forward};
}

double half_height(const Camera& camera) { return std::tan(glm::radians(camera.fov) / 2); }

Camera framing(const Camera& camera, const Bounds& subject, double aspect) {
  constexpr double kFill = 0.92;
  if (subject.empty() || subject.low == subject.high) return camera;
  const auto axes = axes_of(camera);
  double distance = 0;
  for (int i = 0; i < 8; ++i) {
    const auto corner = subject.corner(i) - subject.center();
    const double off_axis =
        std::max(std::abs(glm::dot(corner, axes.right)) / aspect, std::abs(glm::dot(corner, axes.up)));
    distance = std::max(distance, off_axis / (kFill * half_height(camera)) - glm::dot(corner, axes.forward));
  }
  return {subject.center() - axes.forward * distance, subject.center(), camera.up, camera.fov};
}

}  // namespace kerf
