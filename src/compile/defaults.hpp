#pragma once

#include "scene/scene.hpp"

namespace kerf {

/// The ground of the studio: a slate blue, which sets off most colors and throws little light back.
constexpr glm::vec3 kBackdrop(0.135F, 0.165F, 0.225F);

/// The scene with defaults for what it leaves out, for an image of that aspect ratio. It then has a camera and at least
/// one environment; it is lit if it named no light at all; and a bare model stands upright on a ground. A `subject`
/// that is already set is what gets framed and stood on the ground.
Scene with_defaults(Scene scene, double aspect, const std::stop_token& stop = {});

/// Adds a sun and the built-in skies if the scene has no light, environment or emitter, and returns whether it did.
bool add_lights_if_unlit(Scene& scene);

/// Adds the default lights, and a black environment if there is still none.
void add_default_lighting(Scene& scene);

/// Rotates a bare Y-up model to Z-up, with its camera and lights.
void convert_y_up(Node& model, Scene& scene);

}  // namespace kerf
