#include "scene/skies.hpp"

#include <tbb/parallel_for.h>

#include <cmath>
#include <cstdint>
#include <map>
#include <mutex>

namespace kerf {
namespace {

using glm::mix;
using glm::smoothstep;
using glm::vec2;
using glm::vec3;

constexpr int kFaceSize = 384;

float lattice_value(int x, int y) {
  auto bits = static_cast<std::uint32_t>(x) * 0x9E3779B1U ^ static_cast<std::uint32_t>(y) * 0x85EBCA77U;
  bits = (bits ^ bits >> 15) * 0x2C1B3C6DU;
  return static_cast<float>((bits ^ bits >> 13) & 0xFFFF) / 0xFFFF;
}

/// Smooth value noise in about [0, 1].
float fractal_noise(vec2 point, int octaves) {
  float sum = 0;
  float weight = 0.5F;
  for (int octave = 0; octave < octaves; ++octave, weight /= 2) {
    const glm::ivec2 cell(glm::floor(point));
    const vec2 blend = smoothstep(0.0F, 1.0F, point - vec2(cell));
    const auto along = [&](int y) { return mix(lattice_value(cell.x, y), lattice_value(cell.x + 1, y), blend.x); };
    sum += weight * mix(along(cell.y), along(cell.y + 1), blend.y);
    point = glm::mat2(1.6F, 1.2F, -1.2F, 1.6F) * point + 7.3F;
  }
  return sum;
}

struct Weather {
  vec3 zenith, horizon, glow, lit_cloud, shaded_cloud, land;
  vec3 to_sun;
};

/// Clouds over three ranges of hills. There is no sun's disc: a scene adds the sun as a light.
vec3 landscape(const Weather& weather, const vec3& direction) {
  const float height = std::max(direction.z, 0.0F);
  const float sunward = 0.5F + 0.5F * glm::dot(direction, glm::normalize(weather.to_sun));
  const vec3 glow = weather.glow * (0.35F * std::pow(sunward, 5.0F) + std::pow(sunward, 60.0F));
  const auto hill_of = [&](float range) {
    return mix(weather.horizon + 0.3F * glow, weather.land, 0.18F + 0.22F * range);
  };
  constexpr float kRidgeBlur = 0.003F;
  if (direction.z < -kRidgeBlur) return hill_of(3);
  const float haze = std::exp(-5 * height);
  vec3 color = mix(weather.zenith, weather.horizon, haze) + glow * (0.3F + 0.7F * haze);

  if (height > 0) {
    const float density = fractal_noise(vec2(direction) * (1.7F / (height + 0.18F)) + 11.0F, 5);
    const vec3 cloud = mix(weather.lit_cloud + glow, weather.shaded_cloud, smoothstep(0.55F, 0.8F, density));
    color = mix(color, cloud, smoothstep(0.5F, 0.66F, density) * smoothstep(0.02F, 0.2F, height));
  }
  if (height > 0.12F) return color;

  const vec2 bearing = glm::normalize(vec2(direction) + 1e-6F);
  for (const float range : {1.0F, 2.0F, 3.0F}) {
    const float ridge = (0.135F - 0.032F * range) * fractal_noise(bearing * (5 - range) + 17 * range, 4);
    color = mix(hill_of(range), color, smoothstep(-kRidgeBlur, kRidgeBlur, direction.z - ridge));
  }
  return color;
}

vec3 noon(const vec3& direction) {
  static const Weather weather{.zenith = {0.16F, 0.33F, 0.80F},
                               .horizon = {0.68F, 0.78F, 0.92F},
                               .glow = {0.9F, 0.8F, 0.6F},
                               .lit_cloud = {1.15F, 1.13F, 1.10F},
                               .shaded_cloud = {0.62F, 0.67F, 0.78F},
                               .land = {0.10F, 0.16F, 0.17F},
                               .to_sun = {-0.5F, -0.3F, 0.8F}};
  return landscape(weather, direction);
}

vec3 dusk(const vec3& direction) {
  static const Weather weather{.zenith = {0.07F, 0.11F, 0.32F},
                               .horizon = {0.72F, 0.42F, 0.36F},
                               .glow = {2.6F, 1.1F, 0.25F},
                               .lit_cloud = {0.85F, 0.45F, 0.42F},
                               .shaded_cloud = {0.17F, 0.14F, 0.26F},
                               .land = {0.03F, 0.03F, 0.08F},
                               .to_sun = {-0.75F, 0.65F, 0.08F}};
  return landscape(weather, direction);
}

/// 1 inside a rectangle of the sky, and 0 outside.
float in_soft_box(const vec3& direction, const vec3& toward, const vec2& half_size) {
  const vec3 axis = glm::normalize(toward);
  const vec3 across = glm::normalize(glm::cross(axis, vec3(0, 0, 1)));
  const vec2 offset(glm::dot(direction, across), glm::dot(direction, glm::cross(across, axis)));
  const vec2 inside = 1.0F - smoothstep(0.85F, 1.0F, glm::abs(offset) / half_size);
  return glm::dot(direction, axis) > 0 ? inside.x * inside.y : 0.0F;
}

/// A gray room with three soft boxes: key, fill and rim.
vec3 studio(const vec3& direction) {
  const auto soft_box = [&](const vec3& toward, const vec2& half_size) {
    return in_soft_box(direction, toward, half_size);
  };
  return mix(vec3(0.22F), vec3(0.42F, 0.45F, 0.50F), smoothstep(-0.3F, 0.6F, direction.z)) +
         vec3(3.2F, 3.05F, 2.8F) * soft_box({-0.5F, -0.6F, 0.9F}, {0.42F, 0.32F}) +
         vec3(0.9F, 1.0F, 1.2F) * soft_box({1.0F, -0.2F, 0.4F}, {0.25F, 0.35F}) +
         vec3(1.8F) * soft_box({0.2F, 0.8F, 0.9F}, {0.5F, 0.12F});
}

/// A dim room with a cool fill at the right of the default camera, a rim light behind, and a box overhead that lights
/// the ground. The key light is a sun.
vec3 stage(const vec3& direction) {
  return mix(vec3(0.17F, 0.20F, 0.26F), vec3(0.25F, 0.24F, 0.23F), smoothstep(0.0F, 0.2F, direction.z)) +
         vec3(0.24F, 0.25F, 0.28F) * in_soft_box(direction, {1.0F, 0.1F, 0.35F}, {0.35F, 0.35F}) +
         vec3(2.0F) * in_soft_box(direction, {-0.3F, 1.0F, 0.55F}, {0.5F, 0.16F}) +
         vec3(0.7F) * in_soft_box(direction, {0.05F, 0.0F, 1.0F}, {0.5F, 0.5F});
}

std::shared_ptr<const Image> render_cubemap(vec3 (*radiance)(const vec3&)) {
  Image image{kFaceSize, 6 * kFaceSize, std::vector<vec3>(size_t{6} * kFaceSize * kFaceSize)};
  tbb::parallel_for(0, image.height, [&](int row) {
    for (int column = 0; column < kFaceSize; ++column) {
      const auto cone = texel_cone(Environment::Layout::cubemap, image, column, row);
      image.texels[row * kFaceSize + column] = radiance(cone.direction);
    }
  });
  return std::make_shared<Image>(std::move(image));
}

}  // namespace

const std::vector<std::string>& sky_names() {
  static const std::vector<std::string> names{"noon", "dusk", "studio", "stage"};
  return names;
}

Environment procedural_sky(const std::string& name) {
  // Every reload of a model asks for the same skies.
  static std::mutex mutex;
  static std::map<std::string, std::shared_ptr<const Image>> result;
  const std::scoped_lock lock(mutex);
  auto& image = result[name];
  if (!image) image = render_cubemap(name == "noon" ? noon : name == "dusk" ? dusk : name == "stage" ? stage : studio);
  return {name, Environment::Layout::cubemap, image};
}

}  // namespace kerf
