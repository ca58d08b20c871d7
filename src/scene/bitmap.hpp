#pragma once

#include <array>
#include <glm/gtc/type_precision.hpp>
#include <memory>
#include <vector>

#include "util/memo.hpp"

namespace kerf {

/// RGBA as its file has it, rows from the top.
struct Bitmap {
  using Texels = std::vector<glm::u8vec4>;

  int width = 0;
  int height = 0;
  Texels texels;
  std::array<Memo<std::shared_ptr<const Texels>>, 2> known_mipmaps;

  /// Whether any texel is not opaque.
  [[nodiscard]] bool has_alpha() const;

  /// The levels after the first, one after another. Each is half as large, rounded down, to a single texel. The colors
  /// of an sRGB bitmap are averaged in linear light.
  [[nodiscard]] std::shared_ptr<const Texels> mipmaps(bool is_srgb) const;
};

}  // namespace kerf
