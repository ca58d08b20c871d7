#pragma once

#include <optional>
#include <vector>

#include "compile/blas.hpp"
#include "compile/compiled_scene.hpp"

namespace kerf {

/// Gives each body its instance, and adds the BVH over them and the plan by which the device refits it.
/// `ground` is the height of the last body, if that is a `Ground`.
void add_tlas(std::vector<BlasInstance>& instances, std::optional<double> ground, const Motions& motions,
              CompiledScene& compiled);

}  // namespace kerf
