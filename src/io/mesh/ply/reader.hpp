#pragma once

#include "io/mesh/source.hpp"

namespace kerf::meshes {

/// A group with a mesh for each texture, or with one. Faces and triangle strips are read, with their normals and
/// colors.
NodePtr read_ply(const Source& source);

}  // namespace kerf::meshes
