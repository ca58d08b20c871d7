#include "compile/environments.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <glm/gtc/packing.hpp>
#include <numbers>

#include "compile/environment_sampling.hpp"

#include "util/segmented_array.hpp"

namespace kerf {
namespace {

using Harmonics = std::array<glm::dvec3, 9>;

/// Projects one row of an image on the spherical harmonics up to order 2, convolved with a clamped cosine (Ramamoorthi
/// and Hanrahan 2001). A weight is the harmonic's squared normalization times the cosine's 1, 2/3 or 1/4.
Harmonics project_row(const Environment& environment, int row) {
  constexpr std::array<double, 9> kWeights{1.0 / 4,   1.0 / 2,   1.0 / 2,   1.0 / 2, 15.0 / 16,
                                           15.0 / 16, 15.0 / 16, 15.0 / 64, 5.0 / 64};
  const Image& image = *environment.image;
  Harmonics sums{};
  for (int column = 0; column < image.width; ++column) {
    const auto [d, solid_angle] = texel_cone(environment.layout, image, column, row);
    const glm::dvec3 light = image.texels[size_t{1} * row * image.width + column] * solid_angle;
    const std::array<float, 9> harmonics{
        1, d.x, d.y, d.z, d.x * d.y, d.y * d.z, d.z * d.x, d.x * d.x - d.y * d.y, 3 * d.z * d.z - 1};
    for (size_t i = 0; i < sums.size(); ++i) sums[i] += light * (harmonics[i] * kWeights[i] * std::numbers::inv_pi);
  }
  return sums;
}

gpu::Environment add_environment(const Environment& environment, EnvironmentTable& table) {
  constexpr float kLargestHalf = 65000;
  const Image& image = *environment.image;
  gpu::Environment result{.first_texel = next_index(table.texels),
                          .width = static_cast<gpu::uint>(image.width),
                          .height = static_cast<gpu::uint>(image.height),
                          .is_cubemap = environment.layout == Environment::Layout::cubemap ? 1U : 0U,
                          .scale = 1};
  if (image.texels.size() == 1) {
    result.irradiance_sh[0] = {image.texels[0], 0};
    return result;
  }

  float brightest = 0;
  for (const auto& texel : image.texels) brightest = std::max({brightest, texel.r, texel.g, texel.b});
  result.scale = std::max(1.0F, brightest / kLargestHalf);
  table.texels.resize(table.texels.size() + image.texels.size());
  std::vector<Harmonics> rows(image.height);
  tbb::parallel_for(0, image.height, [&](int row) {
    rows[row] = project_row(environment, row);
    for (size_t i = size_t{1} * row * image.width, end = i + image.width; i < end; ++i) {
      const auto halves = glm::packHalf(image.texels[i] / result.scale);
      table.texels[result.first_texel + i] = {halves.r, halves.g, halves.b, 0};
    }
  });
  for (const auto& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) result.irradiance_sh[i] += glm::vec4(row[i], 0);
  }
  return result;
}

}  // namespace

std::shared_ptr<const EnvironmentTable> environment_table(const std::vector<Environment>& environments,
                                                          const std::shared_ptr<const EnvironmentTable>& previous) {
  if (previous && std::ranges::equal(previous->sources, environments, {}, {}, &Environment::image)) return previous;
  auto table = std::make_shared<EnvironmentTable>();
  for (const auto& environment : environments) {
    table->sources.push_back(environment.image);
    table->entries.push_back(add_environment(environment, *table));
    build_sampling_cdf(environment, *table);
  }
  return table;
}

}  // namespace kerf
