#pragma once

#include "accel/flat_scene.hpp"
#include "scene/scene.hpp"

namespace kerf {

/// Adds the materials, the point and sun lights, and the environments. `earlier` may be null.
void add_lighting(const Scene& scene, const FlatScene* earlier, FlatScene& flat);

}  // namespace kerf
