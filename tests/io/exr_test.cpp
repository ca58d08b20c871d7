#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>

#include "io/image/images.hpp"
#include "scene/scene.hpp"
#include "support/pictures.hpp"
#include "support/scratch.hpp"

namespace kerf::test {
namespace {

/// 8 x 8 pixels of one color, but for those that `paint` changes.
std::filesystem::path write_exr(const glm::vec3& color, Imf::RgbaChannels channels,
                                const Imf::Chromaticities& chromaticities = {},
                                const std::function<void(std::vector<Imf::Rgba>&)>& paint = {}) {
  auto file = scratch() / "sky.exr";
  std::vector<Imf::Rgba> pixels(64, Imf::Rgba(color.r, color.g, color.b));
  if (paint) paint(pixels);
  Imf::Header header(8, 8);
  Imf::addChromaticities(header, chromaticities);
  Imf::RgbaOutputFile output(file.string().c_str(), header, channels);
  output.setFrameBuffer(pixels.data(), 1, 8);
  output.writePixels(8);
  return file;
}

TEST(Exr, LuminanceAndChromaGiveTheColor) {
  EXPECT_THAT(read_image(write_exr({2, 1, 0.5}, Imf::WRITE_YC)).texels.at(27), is_color({2, 1, 0.5}, 0.03));
}

TEST(Exr, ChromaticitiesAreConvertedToSrgb) {
  // D65, and the sum of the columns of the well-known matrix from ACEScg, weighted by (0.5, 0.25, 0.125).
  const Imf::Chromaticities xyz({1, 0}, {0, 1}, {0, 0}, {1.0F / 3, 1.0F / 3});
  EXPECT_THAT(read_image(write_exr({0.9505, 1, 1.0891}, Imf::WRITE_RGB, xyz)).texels.at(0), is_color({1, 1, 1}, 0.003));
  const Imf::Chromaticities acescg({0.713F, 0.293F}, {0.165F, 0.83F}, {0.128F, 0.044F}, {0.32168F, 0.33767F});
  EXPECT_THAT(read_image(write_exr({0.5, 0.25, 0.125}, Imf::WRITE_RGB, acescg)).texels.at(0),
              is_color({0.6867, 0.2188, 0.0999}, 0.001));
}

TEST(Exr, PixelsThatAreNotFiniteAreFilledInWithAWarning) {
  write_exr({1, 1, 1}, Imf::WRITE_RGB, {}, [](std::vector<Imf::Rgba>& pixels) {
    pixels[10] = {INFINITY, NAN, 3};
    pixels[11] = {9, 9, 9};
  });
  const auto scene = scene_of("", R"("environments": {"sky": {"image": "sky.exr"}},)");
  EXPECT_EQ(scene->environments.at(0).image->texels.at(10), glm::vec3(9, 2, 3));
  EXPECT_THAT(texts_of(scene->warnings),
              testing::ElementsAre(testing::HasSubstr("sky.exr: NaN or infinity at pixel (2, 1)")));
}

}  // namespace
}  // namespace kerf::test
