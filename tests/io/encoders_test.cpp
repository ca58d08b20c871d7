// kerf's own PNG and GIF encoders, as stb decodes them.
#include <stb_image.h>

#include <random>

#include "io/image/gif.hpp"
#include "io/image/png.hpp"
#include "support/scratch.hpp"

namespace kerf::test {
namespace {

using Pixels = std::vector<std::uint8_t>;

/// All frames, as RGBA.
Pixels decode_with_stb(const std::string& file) {
  const auto* bytes = reinterpret_cast<const stbi_uc*>(file.data());
  const int length = static_cast<int>(file.size());
  Size size;
  int frames = 1;
  int channels = 0;
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      file.starts_with("GIF")
          ? stbi_load_gif_from_memory(bytes, length, nullptr, &size.width, &size.height, &frames, &channels, 4)
          : stbi_load_from_memory(bytes, length, &size.width, &size.height, &channels, 4),
      stbi_image_free);
  return pixels ? Pixels(pixels.get(), pixels.get() + size_t{4} * size.width * size.height * frames) : Pixels();
}

TEST(PngEncoder, KeepsNoiseWithAndWithoutAlpha) {
  std::mt19937 random(1);
  for (const Size size : {Size{1, 1}, Size{7, 3}, Size{301, 200}}) {
    Pixels pixels(size_t{4} * size.width * size.height);
    for (auto& value : pixels) value = random();
    EXPECT_TRUE(decode_with_stb(encode_png(pixels, size)) == pixels);
    for (size_t i = 3; i < pixels.size(); i += 4) pixels[i] = 255;
    EXPECT_TRUE(decode_with_stb(encode_png(pixels, size)) == pixels);
  }
}

// The widths pass every size of code, and the last fills the table many times.
TEST(GifEncoder, KeepsNoiseOfFewColorsThroughFramesThatChangeInPartOrNotAtAll) {
  std::mt19937 random(2);
  for (int width = 1; width < 40'000; width += 1 + width / 3) {
    Pixels first(size_t{4} * width * 3, 255);
    for (size_t i = 0; i < first.size(); ++i) first[i] = i % 4 == 3 || random() % 2 == 0 ? 255 : 0;
    auto second = first;
    second[size_t{4} * (width + width / 2)] ^= 255;
    auto all = first;
    for (int i = 0; i < 2; ++i) all.insert(all.end(), second.begin(), second.end());
    EXPECT_TRUE(decode_with_stb(encode_gif(std::vector{first, second, second}, std::vector{2, 2, 2}, {width, 3})) ==
                all)
        << width;
  }
}

}  // namespace
}  // namespace kerf::test
