#pragma once

#include "formats/json.hpp"
#include "scene/scene.hpp"

namespace kerf {

Material read_material(const JsonValue& value);

/// Reads what surrounds the objects of a scene: its camera, lights and environments.
void read_setting(const JsonValue& document, Scene& scene);

}  // namespace kerf
