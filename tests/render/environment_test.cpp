#include <fmt/core.h>

#include "io/image/images.hpp"
#include "support/pictures.hpp"
#include "support/scratch.hpp"
#include "util/files.hpp"

namespace kerf::test {
namespace {

using testing::HasSubstr;

/// Red counts columns, green counts rows, and blue tells images apart.
void write_ramp(const std::string& name, Size size, float blue) {
  Picture picture{.size = size};
  for (int i = 0; i < size.width * size.height; ++i) {
    const glm::vec2 place = (glm::vec2(i % size.width, i / size.width) + 0.5F) / glm::vec2(size.width, size.height);
    picture.radiance.insert(picture.radiance.end(), {place.x, place.y, blue});
  }
  save_picture(picture, scratch() / name);
}

glm::vec3 looking_along(const std::string& direction, const std::string& environment) {
  const auto scene = scene_of(
      "", needle_camera("[0, 0, 0]", direction) + R"("environments": {"a": {"color": 9}, "b": )" + environment + "},");
  return mean_radiance(render(*scene, {.size = {1, 1}, .mode = Mode::preview, .environment = "b"}));
}

TEST(Environment, CubemapFollowsOpenGlWithYUp) {
  for (int face = 0; face < 6; ++face) write_ramp(fmt::format("{}.exr", face), {16, 16}, static_cast<float>(face));
  const std::string cubemap = R"({"cubemap": ["0.exr", "1.exr", "2.exr", "3.exr", "4.exr", "5.exr"]})";
  // From the table of cube map faces in the OpenGL specification, for (x, z, -y).
  const std::vector<std::pair<std::string, glm::vec3>> cases{
      {"[1, 0.2, 0.6]", {0.6, 0.2, 0}},  {"[-1, 0.2, 0.6]", {0.4, 0.2, 1}}, {"[0.2, 0.6, 1]", {0.6, 0.2, 2}},
      {"[0.2, 0.6, -1]", {0.6, 0.8, 3}}, {"[0.2, -1, 0.6]", {0.6, 0.2, 4}}, {"[0.2, 1, 0.6]", {0.4, 0.2, 5}}};
  for (const auto& [direction, expected] : cases) {
    EXPECT_THAT(looking_along(direction, cubemap), is_color(expected, 0.003)) << direction;
  }
}

TEST(Environment, PanoramaIsUprightUnmirroredAndCenteredOnY) {
  write_ramp("panorama.exr", {64, 32}, 0);
  const std::string panorama = R"({"image": "panorama.exr"})";
  EXPECT_THAT(looking_along("[0, 1, 0]", panorama), is_color({0.5, 0.5, 0}, 0.002));
  EXPECT_THAT(looking_along("[1, 0, 1]", panorama), is_color({0.75, 0.25, 0}, 0.002));
}

TEST(Environment, SunBeyondTheRangeOfAHalfKeepsItsRadiance) {
  write_ramp("bright.exr", {4, 2}, 3e6);
  EXPECT_NEAR(looking_along("[0, 1, 0]", R"({"image": "bright.exr"})").b, 3e6, 3e3);
}

TEST(Environment, EightBitImagesAreSrgbAndHdrIsLinear) {
  save_picture({.size = {1, 1}, .pixels = {0, 128, 255, 255}}, scratch() / "one.png");
  EXPECT_THAT(read_image(scratch() / "one.png").texels.at(0), is_color({0, 0.21586, 1}, 1e-4));
  const auto hdr = write_scratch("one.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n\x80\x40\x20\x83");
  EXPECT_THAT(read_image(hdr).texels.at(0), is_color({4, 2, 1}, 0.02));
}

TEST(Environment, AnImageCutShortIsRefused) {
  write_ramp("cut.exr", {64, 32}, 1);
  Picture noise{.size = {32, 32}};
  for (int i = 0; i < 4 * 32 * 32; ++i) noise.pixels.push_back(static_cast<std::uint8_t>(i * i / 7));
  save_picture(noise, scratch() / "cut.png");
  save_picture(noise, scratch() / "cut.jpg");
  write_scratch("cut.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 16 +X 16\n" + std::string(1024, '\x80'));
  for (const std::string name : {"cut.exr", "cut.png", "cut.jpg", "cut.hdr"}) {
    const auto bytes = read_file(scratch() / name);
    EXPECT_EQ(error_of([&] { read_image(scratch() / name); }), "no error");
    for (const size_t length : {size_t{0}, size_t{20}, bytes.size() / 2, bytes.size() * 9 / 10}) {
      EXPECT_THAT(error_of([&] { read_image(write_scratch(name, bytes.substr(0, length))); }), HasSubstr(name))
          << length;
    }
  }
}

}  // namespace
}  // namespace kerf::test
