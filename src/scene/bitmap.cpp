#include "scene/bitmap.hpp"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <glm/gtc/color_space.hpp>

namespace kerf {
namespace {

/// Between bytes and linear values, by tables.
class TexelCodec {
 public:
  explicit TexelCodec(bool is_srgb) {
    for (size_t i = 0; i < decoded_.size(); ++i) {
      const glm::vec1 code(static_cast<float>(i) / 255);
      decoded_[i] = (is_srgb ? glm::convertSRGBToLinear(glm::vec3(code)) : glm::vec3(code)).x;
    }
    for (size_t i = 0; i < encoded_.size(); ++i) {
      const glm::vec3 value(static_cast<float>(i) / kSteps);
      encoded_[i] = static_cast<std::uint8_t>(std::lround(255 * (is_srgb ? glm::convertLinearToSRGB(value) : value).x));
    }
  }

  [[nodiscard]] glm::vec4 decode(glm::u8vec4 texel) const {
    return {decoded_[texel.r], decoded_[texel.g], decoded_[texel.b], texel.a};
  }
  [[nodiscard]] glm::u8vec4 encode(const glm::vec4& value) const {
    const glm::ivec3 step(glm::vec3(value) * float{kSteps} + 0.5F);
    return {encoded_[step.r], encoded_[step.g], encoded_[step.b], static_cast<int>(glm::round(value.a))};
  }

 private:
  static constexpr int kSteps = 8191;

  std::array<float, 256> decoded_{};
  std::array<std::uint8_t, kSteps + 1> encoded_{};
};

/// A box filter: the shares of texels 2 i, 2 i + 1 and 2 i + 2, of `count`, in texel i of the next level.
glm::vec3 box_weights(int i, int count) {
  if (count == 1) return {1, 0, 0};
  const int half = count / 2;
  return count % 2 == 0 ? glm::vec3(0.5F, 0.5F, 0) : glm::vec3(half - i, half, i + 1) / static_cast<float>(count);
}

void downsample(const TexelCodec& codec, const glm::u8vec4* from, glm::ivec2 size, glm::u8vec4* to) {
  const auto half = glm::max(size / 2, 1);
  tbb::parallel_for(0, half.y, [&](int y) {
    const auto down = box_weights(y, size.y);
    for (int x = 0; x < half.x; ++x) {
      const auto across = box_weights(x, size.x);
      glm::vec4 sum(0);
      for (int row = 0; row < 3 && down[row] > 0; ++row) {
        const glm::u8vec4* first = from + (ptrdiff_t{2} * y + row) * size.x + ptrdiff_t{2} * x;
        for (int column = 0; column < 3 && across[column] > 0; ++column)
          sum += down[row] * across[column] * codec.decode(first[column]);
      }
      to[ptrdiff_t{y} * half.x + x] = codec.encode(sum);
    }
  });
}

size_t area_in_texels(glm::ivec2 size) { return static_cast<size_t>(size.x) * size.y; }

}  // namespace

bool Bitmap::has_alpha() const {
  return std::ranges::any_of(texels, [](const glm::u8vec4& texel) { return texel.a < 255; });
}

std::shared_ptr<const Bitmap::Texels> Bitmap::mipmaps(bool is_srgb) const {
  return known_mipmaps.at(is_srgb ? 1 : 0).get([&] {
    const TexelCodec codec(is_srgb);
    const auto halved = [](glm::ivec2 size) { return glm::max(size / 2, 1); };
    size_t count = 0;
    for (glm::ivec2 size(width, height); area_in_texels(size) > 1; size = halved(size))
      count += area_in_texels(halved(size));
    const auto levels = std::make_shared<Texels>(count);
    const glm::u8vec4* from = texels.data();
    glm::u8vec4* to = levels->data();
    for (glm::ivec2 size(width, height); area_in_texels(size) > 1; size = halved(size)) {
      // While it waits, this thread must not take another task that wants the same lock.
      tbb::this_task_arena::isolate([&] { downsample(codec, from, size, to); });
      from = to;
      to += area_in_texels(halved(size));
    }
    return std::shared_ptr<const Texels>(levels);
  });
}

}  // namespace kerf
