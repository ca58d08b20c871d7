#pragma once

#include <vector>

#include "compile/blas.hpp"
#include "compile/compiled_scene.hpp"

namespace kerf {

/// Ranks the translucent bodies in their order, and notes where each may touch or overlap another body.
void add_volume_priorities(const std::vector<BlasInstance>& instances, const Motions& motions, CompiledScene& compiled);

}  // namespace kerf
