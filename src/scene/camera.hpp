#pragma once

#include <glm/glm.hpp>
#include <optional>

#include "kerf/side.hpp"
#include "scene/bounds.hpp"

namespace kerf {

struct Camera {
  glm::dvec3 eye{2.6, -4.4, 2.6};
  glm::dvec3 target{0};
  glm::dvec3 up{0, 0, 1};
  double fov = 40;                       ///< Vertical, in degrees.
  bool orthographic = false;             ///< Orthographic projection, as tall as `fov` is at the target.
  double aperture = 0;                   ///< The lens's diameter.
  std::optional<double> focus_distance;  ///< Unset: that of the target.
  bool operator==(const Camera&) const = default;
};

/// Unit vectors.
struct CameraAxes {
  glm::dvec3 right, up, forward;
};

/// Well defined for a camera that looks along its own `up`, too.
CameraAxes axes_of(const Camera& camera);

/// Half the height of the picture at distance 1.
double half_height(const Camera& camera);

/// The field of view that shows that height at that distance.
double fov_showing(double height, double distance);

/// Keeps the camera's target and distance.
Camera seen_from(Camera camera, Side side);

/// Moves the camera, without rotating it, so that `subject` fills an image of that aspect ratio.
Camera framing(Camera camera, const Bounds& subject, double aspect);

}  // namespace kerf
