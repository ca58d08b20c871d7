#include "render/look.hpp"

#include <cmath>

#include "util/fail.hpp"

namespace kerf {
namespace {

float blur_fraction(Mask mask) {
  switch (mask) {
    case Mask::bloom: return 0.06F;
    case Mask::blur: return 1;
    case Mask::sharpen: return -0.7F;
    default: return 0;
  }
}

}  // namespace

void validate(const Look& look) {
  if (look.mask_size < 1 || look.mask_size > Look::kMaxMaskSize || look.mask_size % 2 == 0) {
    fail("mask size {}: expected an odd number from 1 to {}", look.mask_size, Look::kMaxMaskSize);
  }
  if (!(std::abs(look.exposure) <= 64)) fail("exposure {}: expected -64 to 64 stops", look.exposure);
}

gpu::PostParams post_params(const Look& look, Size size, int samples) {
  const int radius = look.mask == Mask::none ? 0 : look.mask_size / 2;
  const float blurred = radius == 0 ? 0 : blur_fraction(look.mask);
  return {.width = static_cast<gpu::uint>(size.width),
          .height = static_cast<gpu::uint>(size.height),
          .radius = radius,
          .direct = 1 - blurred,
          .blurred = blurred,
          .per_sample = 1 / static_cast<float>(samples),
          .gain = std::exp2(look.exposure),
          .auto_exposure = look.auto_exposure ? 1U : 0U};
}

std::vector<float> blur_weights(int radius) {
  const double sigma = (radius + 1) / 2.5;
  std::vector<float> weights(radius + 1);
  float total = 0;
  for (int i = 0; i <= radius; ++i) {
    weights[i] = static_cast<float>(std::exp(-0.5 * i * i / (sigma * sigma)));
    total += i == 0 ? weights[i] : 2 * weights[i];
  }
  for (float& weight : weights) weight /= total;
  return weights;
}

}  // namespace kerf
