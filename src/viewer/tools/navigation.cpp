#include "viewer/tools/navigation.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <numbers>

namespace kerf::viewer {
namespace {

constexpr double kPi = std::numbers::pi;
constexpr double kPoleGap = 0.01;
constexpr double kZoomStep = 0.88;

double distance_of(const Camera& camera) { return glm::distance(camera.eye, camera.target); }

/// The rotation that turns the view right and down, by angles in radians.
glm::dquat view_rotation(const Camera& camera, const glm::dvec2& angles) {
  const auto axes = axes_of(camera);
  const auto up = glm::normalize(camera.up);
  const double polar = std::acos(std::clamp(glm::dot(axes.forward, up), -1.0, 1.0));
  const double tilt = std::clamp(polar + angles.y, kPoleGap, kPi - kPoleGap) - polar;
  return glm::angleAxis(-angles.x, up) * glm::angleAxis(-tilt, axes.right);
}

}  // namespace

Camera orbited(Camera camera, const glm::dvec2& drag, const glm::dvec3& pivot) {
  const auto rotation = view_rotation(camera, kPi * drag);
  for (auto* point : {&camera.eye, &camera.target}) *point = pivot + rotation * (*point - pivot);
  return camera;
}

Camera turned(Camera camera, const glm::dvec2& drag) {
  camera.target =
      camera.eye + view_rotation(camera, 2 * glm::radians(camera.fov) * drag) * (camera.target - camera.eye);
  return camera;
}

Camera panned(Camera camera, const glm::dvec2& drag) {
  return flown(camera, 2 * half_height(camera) * glm::dvec3(-drag.x, drag.y, 0));
}

Camera zoomed(Camera camera, double steps, const glm::dvec2& position) {
  const double nearest = 1e-5 * glm::length(camera.target) + 1e-9;
  const double distance = std::clamp(distance_of(camera) * std::pow(kZoomStep, steps), nearest, kSceneExtent / 100);
  camera = panned(camera, (distance / distance_of(camera) - 1) * position);
  camera.eye = camera.target - distance * axes_of(camera).forward;
  return camera;
}

Camera flown(Camera camera, const glm::dvec3& move) {
  const auto axes = axes_of(camera);
  const auto shift = distance_of(camera) * (move.x * axes.right + move.y * axes.up + move.z * axes.forward);
  camera.eye += shift;
  camera.target += shift;
  return camera;
}

}  // namespace kerf::viewer
