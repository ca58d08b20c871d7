#include "scene/camera.hpp"

#include <algorithm>
#include <array>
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

double fov_showing(double height, double distance) { return glm::degrees(2 * std::atan(height / 2 / distance)); }

Camera seen_from(Camera camera, Side side) {
  constexpr std::array<glm::dvec3, 7> kEyes{
      {{0, -1, 0}, {0, 1, 0}, {-1, 0, 0}, {1, 0, 0}, {0, 0, 1}, {0, 0, -1}, {1, -1, 1}}};
  camera.eye =
      camera.target + glm::distance(camera.eye, camera.target) * glm::normalize(kEyes.at(static_cast<size_t>(side)));
  camera.up = {0, 0, 1};
  return camera;
}

Camera framing(Camera camera, const Bounds& subject, double aspect) {
  constexpr double kFill = 0.92;
  if (subject.empty() || subject.low == subject.high) return camera;
  const auto axes = axes_of(camera);
  double distance = 0;
  for (int i = 0; i < 8; ++i) {
    const auto corner = subject.corner(i) - subject.center();
    const double off_axis =
        std::max(std::abs(glm::dot(corner, axes.right)) / aspect, std::abs(glm::dot(corner, axes.up)));
    const double nearer = -glm::dot(corner, axes.forward);
    const double fitting = off_axis / (kFill * half_height(camera));
    distance = std::max(distance, camera.orthographic ? std::max(fitting, nearer / kFill) : fitting + nearer);
  }
  camera.target = subject.center();
  camera.eye = camera.target - axes.forward * distance;
  camera.focus_distance.reset();
  return camera;
}

}  // namespace kerf
