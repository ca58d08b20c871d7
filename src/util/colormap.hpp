#pragma once

#include <algorithm>
#include <array>
#include <glm/glm.hpp>

namespace kerf {

/// Maps 0..1 to an sRGB color in 0..255, from black through purple and orange to pale yellow, with rising lightness.
inline glm::vec3 colormap(float fraction) {
  const std::array<glm::vec3, 7> stops{
      {{0, 0, 4}, {40, 14, 84}, {112, 28, 112}, {186, 54, 88}, {238, 110, 34}, {250, 186, 40}, {252, 252, 180}}};
  const float position = std::clamp(fraction, 0.0F, 1.0F) * (stops.size() - 1);
  const auto below = std::min(static_cast<size_t>(position), stops.size() - 2);
  return glm::mix(stops[below], stops[below + 1], position - static_cast<float>(below));
}

}  // namespace kerf
