#pragma once

#include "scene/scene.hpp"

namespace kerf {

/// The scene made ready to be looked at, in a picture of that width over height. It then has a camera and at least one
/// environment; it is lit if it named no light at all; and a bare model stands upright on a ground.
/// A `subject` that is already set is what gets framed and stood on the ground.
Scene with_defaults(Scene scene, double aspect, const std::stop_token& stop = {});

/// Gives it a sun and the built-in skies if it has no light, environment or emitting object, and returns whether it
/// did.
bool add_lights_if_unlit(Scene& scene);

/// That, and a black environment if it still has none.
void add_default_lighting(Scene& scene);

/// Turns a bare model whose Y is up, with its camera and lights.
void convert_y_up(Node& model, Scene& scene);

}  // namespace kerf
