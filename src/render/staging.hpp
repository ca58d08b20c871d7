#pragma once

#include "scene/scene.hpp"

namespace kerf {

/// The scene made ready to be looked at, in a picture of that width over height. It then has a camera and at least one
/// environment; it is lit if it named no light at all; and a bare model stands upright on a ground.
Scene staged(Scene scene, double aspect);

}  // namespace kerf
