#pragma once

#include <SDL.h>

#include "viewer/settings.hpp"

namespace kerf::viewer {

/// Applies a mouse or keyboard event that the panels have no use for.
void apply_event(const SDL_Event& event, const Scene& scene, Settings& settings);

/// Flies the camera for that long by the keys that are held. Returns whether any is.
bool apply_held_keys(double seconds, Camera& camera);

/// Moves the camera back until the whole subject shows.
void frame_all(const Scene& scene, View& view);

}  // namespace kerf::viewer
