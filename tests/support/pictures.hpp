#pragma once

#include <gmock/gmock.h>

#include <glm/glm.hpp>

#include "kerf/kerf.hpp"

namespace kerf::test {

inline glm::vec3 radiance_at(const Picture& picture, int x, int y) {
  const size_t first = 3 * (static_cast<size_t>(y) * picture.size.width + x);
  return {picture.radiance.at(first), picture.radiance.at(first + 1), picture.radiance.at(first + 2)};
}

inline glm::vec3 mean_radiance(const Picture& picture) {
  glm::dvec3 sum(0);
  for (size_t i = 0; i < picture.radiance.size(); ++i) sum[static_cast<int>(i % 3)] += picture.radiance[i];
  return sum / (1.0 * picture.size.width * picture.size.height);
}

inline auto is_color(const glm::vec3& expected, float tolerance) {
  const auto channel = [&](float value) { return testing::FloatNear(value, tolerance); };
  return testing::ResultOf(
      [](const glm::vec3& c) {
        return std::array{c.r, c.g, c.b};
      },
      testing::ElementsAre(channel(expected.r), channel(expected.g), channel(expected.b)));
}

/// A camera member that sees, in every pixel, very nearly the same ray.
inline std::string needle_camera(const std::string& eye, const std::string& target) {
  return R"("camera": {"eye": )" + eye + R"(, "target": )" + target + R"(, "fov": 0.01},)";
}

}  // namespace kerf::test
