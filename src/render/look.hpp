#pragma once

#include <vector>

#include "kerf/render.hpp"
#include "types.h"

namespace kerf {

/// Throws if the look cannot be applied.
void validate(const Look& look);

/// Every mask is a blend of a pixel and its Gaussian blur.
gpu::PostParams post_params(const Look& look, Size size, int samples);

/// One side of a Gaussian, from its center outwards. Both sides together sum to 1.
std::vector<float> blur_weights(int radius);

}  // namespace kerf
