#pragma once

#include <glm/glm.hpp>

#include "scene/camera.hpp"

namespace kerf::viewer {

// A drag is measured in heights of the window, to the right and down.

/// The camera goes around the pivot, which keeps its place in the picture. It stops short of the poles.
Camera orbited(Camera camera, const glm::dvec2& drag, const glm::dvec3& pivot);

/// The target goes around the eye.
Camera turned(Camera camera, const glm::dvec2& drag);

/// The target follows the pointer.
Camera panned(Camera camera, const glm::dvec2& drag);

/// Each step takes the eye a fixed share of the way to what is level with the target, that far off the middle.
Camera zoomed(Camera camera, double steps, const glm::dvec2& position);

/// Eye and target move right, up and forward, in units of the distance between them.
Camera flown(Camera camera, const glm::dvec3& move);

}  // namespace kerf::viewer
