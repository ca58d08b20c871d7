#pragma once

#include "io/mesh/source.hpp"

namespace kerf::meshes {

/// "OFF", the counts, a line for each vertex, and one for each face: its count of corners and their indices. Colors
/// and normals, which may follow on either line, are not read.
NodePtr read_off(const Source& source);

}  // namespace kerf::meshes
