#pragma once

#include <functional>
#include "io/json/value.hpp"
#include "scene/scene.hpp"

namespace kerf {

Camera read_camera(const JsonValue& value);
Material read_material(const JsonValue& value);

/// `on_file` is called with each image before it is read.
using OnFile = std::function<void(const std::filesystem::path&)>;
Environment read_environment(const std::string& name, const JsonValue& value, const OnFile& on_file);

using EnvironmentReader = std::function<Environment(const std::string& name, const JsonValue& value)>;

/// Reads a scene's ground, camera, lights and environments.
void read_settings(const JsonValue& document, Scene& scene, const EnvironmentReader& environment_of);

}  // namespace kerf
