#pragma once

#include "io/mesh/source.hpp"

namespace kerf::meshes {

/// A group of the meshes that a 3MF file builds, in the unit of its root model.
NodePtr read_3mf(const Source& source);

/// Every mesh of the root model where it is stored, whether or not the build places it. OpenSCAD 2021.01 imports these.
NodePtr read_stored_3mf_meshes(const Source& source);

}  // namespace kerf::meshes
