#include "compile/environment_sampling.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <glm/gtc/packing.hpp>
#include <numbers>

#include "compile/compiled_scene.hpp"

namespace kerf {
namespace {

/// Only radiance above this multiple of the mean is importance-sampled (MIS compensation).
constexpr float kCompensationFactor = 2;
/// Of all the light.
constexpr double kMinSampledPower = 0.05;
constexpr float kLargestWeight = 65000;
constexpr float kSmallestHalf = 6.2e-5F;

/// A texel's light is interpolated into its neighbors, so they must be sampled too.
float filtered_luminance(const Environment& environment, int column, int row) {
  constexpr std::array<float, 3> kWeights{1 / 6.0F, 4 / 6.0F, 1 / 6.0F};
  const Image& image = *environment.image;
  const bool wraps = environment.layout == Environment::Layout::panorama;
  const int top = wraps ? 0 : row - row % image.width;
  const int bottom = wraps ? image.height - 1 : top + image.width - 1;
  glm::vec3 sum(0);
  for (int y = 0; y < 3; ++y) {
    const auto* line = &image.texels[size_t{1} * std::clamp(row + y - 1, top, bottom) * image.width];
    for (int x = 0; x < 3; ++x) {
      const int at = column + x - 1;
      const int within = std::clamp(at, 0, image.width - 1);
      sum += kWeights[x] * kWeights[y] * line[wraps && at != within ? image.width - 1 - within : within];
    }
  }
  return luminance(sum);
}

struct WeightedTexel {
  std::uint32_t texel;
  float density;  ///< In the measure that the kernel samples uniformly.
  float measure;  ///< Of the texel.
  glm::vec3 direction;
};

std::vector<WeightedTexel> envmap_cdf(const Environment& environment, float threshold) {
  const Image& image = *environment.image;
  const bool is_cubemap = environment.layout == Environment::Layout::cubemap;
  const float face_area = 4 / static_cast<float>(image.width) / static_cast<float>(image.width);
  std::vector<std::vector<WeightedTexel>> rows(image.height);
  tbb::parallel_for(0, image.height, [&](int row) {
    for (int column = 0; column < image.width; ++column) {
      const float excess = filtered_luminance(environment, column, row) - threshold;
      if (excess <= 0) continue;
      const auto [direction, solid_angle] = texel_cone(environment.layout, image, column, row);
      const float measure = is_cubemap ? face_area : solid_angle;
      rows[row].push_back(
          {static_cast<std::uint32_t>(row * image.width + column), excess * solid_angle / measure, measure, direction});
    }
  });
  std::vector<WeightedTexel> all;
  for (const auto& row : rows) all.insert(all.end(), row.begin(), row.end());
  return all;
}

}  // namespace

void build_sampling_cdf(const Environment& environment, EnvironmentTable& table) {
  auto& entry = table.entries.back();
  const float mean = luminance(entry.irradiance_sh[0]);
  auto bright = envmap_cdf(environment, kCompensationFactor * mean);
  float densest = 0;
  double power = 0;
  glm::dvec3 pull(0);
  for (const auto& texel : bright) {
    densest = std::max(densest, texel.density);
    power += texel.density * texel.measure;
    pull += texel.direction * (texel.density * texel.measure);
  }
  if (power <= kMinSampledPower * 4 * std::numbers::pi * mean) return;
  pull /= power;
  entry.importance = {.sphere = {pull, 0.05 + 0.3 * (1 - glm::length(pull))}, .power = static_cast<float>(power)};

  // Probabilities are computed from the half-precision values that the kernel reads.
  std::erase_if(bright,
                [&](const WeightedTexel& texel) { return texel.density / densest < kSmallestHalf / kLargestWeight; });
  std::vector<double> sums{0};
  for (const auto& texel : bright) {
    const auto half = glm::packHalf1x16(texel.density / densest * kLargestWeight);
    table.texels[entry.first_texel + texel.texel][3] = half;
    sums.push_back(sums.back() + double{glm::unpackHalf1x16(half)} * texel.measure);
  }
  entry.density = static_cast<float>(1 / sums.back());
  entry.first_cdf_entry = next_index(table.envmap_cdf);
  entry.cdf_size = next_index(bright);
  for (size_t i = 0; i < bright.size(); ++i) {
    table.envmap_cdf.push_back({static_cast<float>(sums[i + 1] / sums.back()), bright[i].texel});
  }
}

}  // namespace kerf
