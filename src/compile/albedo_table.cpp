#include "compile/albedo_table.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "types.h"

namespace kerf {
namespace {

constexpr int kFacets = 377;
constexpr int kSlice = gpu::ALBEDO_COSINES * gpu::ALBEDO_ROUGHNESSES;

float square(float x) { return x * x; }

float eta_of_slice(int slice) {
  const float root = 2 * static_cast<float>(slice) / (gpu::ALBEDO_ETAS - 1) - 1;
  const float contrast = std::clamp(root * std::abs(root), -0.99F, 0.99F);
  return (1 + contrast) / (1 - contrast);
}

/// Integrates over the visible normals of one direction, for every eta at once.
void fill_column(float cosine, float alpha, glm::vec4* column) {
  const glm::vec3 out(std::sqrt(1 - square(cosine)), 0, cosine);
  const glm::vec3 stretch(alpha, alpha, 1);
  const auto view = glm::normalize(out * stretch);
  const auto smith_lambda = [&](float z) { return (std::sqrt(1 + square(alpha) * (1 / square(z) - 1)) - 1) / 2; };
  const float seen = 1 + smith_lambda(cosine);
  const auto masking_ratio = [&](float z) { return z > 0 ? seen / (seen + smith_lambda(std::min(z, 1.0F))) : 0; };

  for (int i = 0; i < kFacets; ++i) {
    // A spiral over the spherical cap, denser at the rim, where steep microfacets lose the most energy.
    const float t = (static_cast<float>(i) + 0.5F) / kFacets;
    const float z = 1 - (1 - t * t) * (1 + view.z);
    const float angle = 2 * std::numbers::pi_v<float> * std::numbers::phi_v<float> * static_cast<float>(i);
    const float radius = std::sqrt(std::max(1 - z * z, 0.0F));
    const auto facet =
        glm::normalize((glm::vec3(radius * std::cos(angle), radius * std::sin(angle), z) + view) * stretch);

    const float slant = glm::dot(out, facet);
    const float reflected = masking_ratio(2 * slant * facet.z - out.z);
    for (int slice = 0; slice < gpu::ALBEDO_ETAS; ++slice) {
      const float eta = eta_of_slice(slice);
      const float inner = std::sqrt(std::max(square(eta) - 1 + square(slant), 0.0F)) / eta;
      const float fresnel = (square((slant - eta * inner) / (slant + eta * inner)) +
                             square((eta * slant - inner) / (eta * slant + inner))) /
                            2;
      const float passed = inner > 0 ? masking_ratio(out.z / eta - (slant / eta - inner) * facet.z) : reflected;
      column[ptrdiff_t{slice} * kSlice] +=
          2 * t / kFacets * glm::vec4(reflected, fresnel * reflected, passed, glm::mix(passed, reflected, fresnel));
    }
  }
}

/// Of `sheen_lobe` in kernels/shading/bsdf.cl, by the midpoint rule over half of the hemisphere.
float sheen_albedo(float cosine, float alpha) {
  constexpr int kSteps = 48;
  double sum = 0;
  for (int i = 0; i < kSteps * kSteps; ++i) {
    const auto [row, column] = std::div(i, kSteps);
    // Denser at the horizon, where the lobe is.
    const float root = (static_cast<float>(row) + 0.5F) / kSteps;
    const float z = square(root);
    const float angle = std::numbers::pi_v<float> * (static_cast<float>(column) + 0.5F) / kSteps;
    const float between = std::sqrt((1 - square(cosine)) * (1 - square(z))) * std::cos(angle) + cosine * z;
    const float sine2 = std::max(1 - square(cosine + z) / (2 + 2 * between), 0.0F);
    sum += (2 + 1 / alpha) * std::pow(sine2, 0.5F / alpha) / (4 * (cosine + z - cosine * z)) * z * 2 * root;
  }
  return static_cast<float>(sum / (kSteps * kSteps));
}

}  // namespace

const std::vector<glm::vec4>& albedo_table() {
  static const auto table = [] {
    std::vector<glm::vec4> entries(size_t{kSlice} * (gpu::ALBEDO_ETAS + 1), glm::vec4(0));
    tbb::parallel_for(0, kSlice, [&](int i) {
      const auto [row, column] = std::div(i, gpu::ALBEDO_COSINES);
      const float cosine = square(static_cast<float>(column) / (gpu::ALBEDO_COSINES - 1));
      const float alpha = square(static_cast<float>(row) / (gpu::ALBEDO_ROUGHNESSES - 1));
      fill_column(std::max(cosine, 2e-4F), std::max(alpha, 1e-4F), &entries[i]);
      entries[size_t{kSlice} * gpu::ALBEDO_ETAS + i].x =
          sheen_albedo(cosine, std::max(alpha, square(MIN_SHEEN_ROUGHNESS)));
    });
    return entries;
  }();
  return table;
}

}  // namespace kerf
