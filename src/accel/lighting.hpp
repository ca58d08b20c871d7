#pragma once

#include "accel/flat_scene.hpp"
#include "scene/scene.hpp"

namespace kerf {

/// Adds the materials, the point and sun lights, and the environments.
void add_lighting(const Scene& scene, FlatScene& flat);

}  // namespace kerf
