#include "scene/environment.hpp"

#include <array>
#include <cmath>
#include <numbers>

namespace kerf {
namespace {

constexpr float kPi = std::numbers::pi_v<float>;

float center_of(int texel, int count) { return (static_cast<float>(texel) + 0.5F) / static_cast<float>(count); }

TexelCone cubemap_cone(int side, int column, int row) {
  const float s = 2 * center_of(column, side) - 1;
  const float t = 2 * center_of(row % side, side) - 1;
  const std::array<glm::vec3, 6> faces{{{1, -t, -s}, {-1, -t, s}, {s, 1, t}, {s, -1, -t}, {s, -t, 1}, {-s, -t, -1}}};
  const auto point = faces.at(row / side);
  const float distance = glm::length(point);
  const float width = 2.0F / static_cast<float>(side);
  return {glm::vec3(point.x, -point.z, point.y) / distance, width * width / (distance * distance * distance)};
}

TexelCone panorama_cone(const Image& image, int column, int row) {
  const float longitude = 2 * kPi * (center_of(column, image.width) - 0.5F);
  const float polar = kPi * center_of(row, image.height);
  const float band = 2 * std::sin(polar) * std::sin(kPi * center_of(0, image.height));
  return {{std::sin(polar) * std::sin(longitude), std::sin(polar) * std::cos(longitude), std::cos(polar)},
          2 * kPi * band / static_cast<float>(image.width)};
}

}  // namespace

Environment plain_environment(std::string name, const glm::vec3& color) {
  return {std::move(name), Environment::Layout::panorama, std::make_shared<Image>(Image{1, 1, {color}})};
}

TexelCone texel_cone(Environment::Layout layout, const Image& image, int column, int row) {
  return layout == Environment::Layout::cubemap ? cubemap_cone(image.width, column, row)
                                                : panorama_cone(image, column, row);
}

}  // namespace kerf
