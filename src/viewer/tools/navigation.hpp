#pragma once

#include <glm/glm.hpp>

#include "scene/camera.hpp"

namespace kerf::viewer {

// A drag is measured in heights of the window, to the right and down.

/// Orbits the camera around the pivot, which stays fixed on screen. It stops short of the poles.
Camera orbited(Camera camera, const glm::dvec2& drag, const glm::dvec3& pivot);

/// Rotates the view about the eye.
Camera turned(Camera camera, const glm::dvec2& drag);

/// Pans so that the target follows the pointer.
Camera panned(Camera camera, const glm::dvec2& drag);

/// Dolly zoom to the pointer: each step moves the eye a fixed fraction of the way to that point at the target's depth.
Camera zoomed(Camera camera, double steps, const glm::dvec2& position);

/// Eye and target move right, up and forward, in units of the distance between them.
Camera flown(Camera camera, const glm::dvec3& move);

}  // namespace kerf::viewer
