#pragma once

#include "io/json/value.hpp"

namespace kerf::meshes {

/// The text of a glTF 2 document with the nodes, meshes, colors and color textures of one of version 1.
std::string upgraded_from_gltf_1(const JsonValue& root);

}  // namespace kerf::meshes
