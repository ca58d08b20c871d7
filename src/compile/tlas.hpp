#pragma once

#include <optional>
#include <vector>

#include "compile/blas.hpp"
#include "compile/compiled_scene.hpp"

namespace kerf {

/// Adds the instances, the top-level BVH over them, and the schedule for its device-side refit. `ground` is the height
/// of the last instance, if that is a ground plane.
void add_tlas(std::vector<BlasInstance>& instances, std::optional<double> ground, const Motions& motions,
              CompiledScene& compiled);

}  // namespace kerf
