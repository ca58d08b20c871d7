// The Additive Manufacturing File Format (ISO/ASTM 52915), plain or zipped.
#pragma once

#include "io/mesh/source.hpp"

namespace kerf::meshes {

/// A group of the file's volumes, where its constellations place them, in its own unit.
NodePtr read_amf(const Source& source);

/// Each object once, where it is stored. OpenSCAD imports these.
NodePtr read_stored_amf_meshes(const Source& source);

}  // namespace kerf::meshes
