#pragma once

#include "io/json/value.hpp"
#include "scene/scene.hpp"

namespace kerf {

Camera read_camera(const JsonValue& value);
Material read_material(const JsonValue& value);

Environment read_environment(const std::string& name, const JsonValue& value);

using EnvironmentReader = std::function<Environment(const std::string& name, const JsonValue& value)>;

/// Reads what surrounds the objects of a scene: its ground, camera, lights and environments.
void read_settings(const JsonValue& document, Scene& scene, const EnvironmentReader& environment_of);

}  // namespace kerf
