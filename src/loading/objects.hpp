#pragma once

#include "io/json/value.hpp"
#include "loading/loader.hpp"

namespace kerf {

/// Reads the objects of a kerf scene, as a group, and adds its materials to the loader's scene.
NodePtr read_objects(const JsonFile& file, Loader& loader, TreePosition position);

}  // namespace kerf
