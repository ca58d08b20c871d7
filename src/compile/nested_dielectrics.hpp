#pragma once

#include <vector>

#include "compile/blas.hpp"
#include "compile/compiled_scene.hpp"

namespace kerf {

/// Gives the transmissive instances their priorities (Schmidt and Budge 2002), and records the region in which each may
/// touch or overlap another instance.
void add_volume_priorities(const std::vector<BlasInstance>& instances, const Motions& motions, CompiledScene& compiled);

}  // namespace kerf
