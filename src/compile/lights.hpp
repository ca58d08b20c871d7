#pragma once

#include <vector>

#include "compile/blas.hpp"
#include "compile/compiled_scene.hpp"

namespace kerf {

/// Adds the scene's lights, area lights for its emitters, and the light trees over them.
void add_lights(const std::vector<Light>& lights, const std::vector<BlasInstance>& instances, const Motions& motions,
                CompiledScene& compiled);

}  // namespace kerf
