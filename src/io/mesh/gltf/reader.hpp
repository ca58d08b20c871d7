#pragma once

#include "io/mesh/source.hpp"

namespace kerf::meshes {

/// A group of the meshes of a glTF file's default scene. Its lights and its first camera go to the source's scene.
NodePtr read_gltf(const Source& source);

}  // namespace kerf::meshes
