#pragma once

#include <vector>

#include "compile/blas.hpp"
#include "compile/compiled_scene.hpp"

namespace kerf {

/// Adds the scene's own lights, those that stand for the bodies that emit, and the trees that pick among them.
void add_lights(const std::vector<Light>& lights, const std::vector<BlasInstance>& instances, const Motions& motions,
                CompiledScene& compiled);

}  // namespace kerf
