#pragma once

#include "compile/environments.hpp"

namespace kerf {

/// Builds the sampling distribution of the last environment, with MIS compensation (Karlik et al. 2019).
///
/// BSDF sampling handles a uniform sky well, so only the radiance above a threshold is sampled as a light.
void build_sampling_cdf(const Environment& environment, EnvironmentTable& table);

}  // namespace kerf
