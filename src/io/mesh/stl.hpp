#pragma once

#include "io/mesh/source.hpp"

namespace kerf::meshes {

/// A group with a mesh for each solid, of a binary or a text file. Its normals are not read: few are right.
NodePtr read_stl(const Source& source);

}  // namespace kerf::meshes
