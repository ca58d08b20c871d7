#pragma once

#include <vector>

#include "compile/blas.hpp"
#include "compile/compiled_scene.hpp"

namespace kerf {

/// Adds the instances, the top-level BVH over them, and the schedule for its device-side refit. The floor stays
/// outside that BVH. If the scene has a ground, that is the last instance.
void add_tlas(std::vector<BlasInstance>& instances, const Motions& motions, CompiledScene& compiled);

}  // namespace kerf
