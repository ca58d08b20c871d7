#pragma once

#include <vector>

#include "kerf/render.hpp"
#include "types.h"

namespace kerf {

/// Throws if a setting is out of range.
void validate(const Look& look);

/// Blur and sharpen both blend a pixel with its Gaussian blur (unsharp masking).
gpu::PostParams post_params(const Look& look, Size size, int samples);

/// One side of a Gaussian, from its center outwards. Both sides together sum to 1.
std::vector<float> blur_weights(int radius);

}  // namespace kerf
