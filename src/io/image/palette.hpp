// Color quantization, for a format that has 256 colors.
#pragma once

#include <cstdint>
#include <glm/glm.hpp>
#include <span>
#include <vector>

namespace kerf {

/// Opaque pixels get one palette for all frames, so that nothing flickers.
class Palette {
 public:
  static constexpr std::uint8_t kTransparent = 0;

  /// Each frame is 8-bit RGBA.
  explicit Palette(std::span<const std::vector<std::uint8_t>> frames);

  /// At most 256. The first stands for what is transparent.
  [[nodiscard]] const std::vector<glm::u8vec3>& colors() const { return colors_; }
  [[nodiscard]] bool has_transparency() const { return has_transparency_; }

  /// The dither is ordered, so that what stands still is the same in each frame, and compresses well.
  std::vector<std::uint8_t> dither(std::span<const std::uint8_t> frame, int width);

 private:
  /// Two entries that a color lies between, and the share of the second in 64ths.
  struct Mixture {
    std::uint8_t first = kTransparent, second = kTransparent, share = 0;
  };

  [[nodiscard]] std::uint8_t find_nearest(const glm::vec3& color) const;
  const Mixture& mixture_for(const glm::u8vec3& color);

  std::vector<glm::u8vec3> colors_{glm::u8vec3(0)};
  bool has_transparency_ = false;
  std::vector<Mixture> mixtures_;  ///< For each 24-bit color, once it has been met.
};

}  // namespace kerf
