#pragma once

#include "compile/compiled_scene.hpp"

namespace kerf {

/// Adds the materials and their textures. A bitmap that several use is added once.
void add_materials(const std::vector<Material>& materials, CompiledScene& compiled);

}  // namespace kerf
