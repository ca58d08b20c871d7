#pragma once

#include "compile/environments.hpp"

namespace kerf {

/// Prepares the table's last environment for sampling its glare: what stands out from the rest.
///
/// A BSDF's own samples find an even sky better than any others, so only the excess over that is sampled as a light
/// (Karlík et al. 2019), and nothing if there is little.
void build_sampling_cdf(const Environment& environment, EnvironmentTable& table);

}  // namespace kerf
