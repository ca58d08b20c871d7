#pragma once

#include "io/mesh/source.hpp"

namespace kerf::meshes {

/// A group with a mesh for each material of each object or group of a Wavefront OBJ file.
NodePtr read_obj(const Source& source);

}  // namespace kerf::meshes
