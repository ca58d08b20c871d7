// `render --frames`.
#include <stb_image.h>
#include <webp/demux.h>

#include "io/image/images.hpp"
#include "support/scratch.hpp"
#include "util/files.hpp"

namespace kerf::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

Finished render_to(const Word& file, const std::string& output, const Words& more) {
  Words words{"render", file, "-o", scratch() / output, "--size", "48x32", "--mode", "preview"};
  words.insert(words.end(), more.begin(), more.end());
  return run_kerf(words);
}

std::string orbiting_ball() {
  return write_scratch(
             "ball.json",
             scene_text(
                 R"({"type": "sphere", "radius": 1, "translate": [2, 0, 0], "spin": {"degrees_per_second": 90}})"))
      .string();
}

double difference(const std::string& a, const std::string& b) {
  const auto first = read_image(scratch() / a).texels;
  const auto second = read_image(scratch() / b).texels;
  double sum = 0;
  for (size_t i = 0; i < first.size(); ++i) sum += glm::distance(first[i], second.at(i));
  return sum / static_cast<double>(first.size());
}

TEST(Frames, EachIsThePictureOfItsOwnTimeEvenWhenDenoised) {
  const std::vector<std::string> path{"--mode", "path", "--spp", "2", "--denoise"};
  const auto with = [&](Words words) {
    words.insert(words.end(), path.begin(), path.end());
    return words;
  };
  ASSERT_EQ(render_to(orbiting_ball(), "all/f%03d.png", with({"--frames", "1:3", "--fps", "4"})).status, 0);
  ASSERT_EQ(render_to(orbiting_ball(), "one.png", with({"--time", "0.75"})).status, 0);
  EXPECT_EQ(read_file(scratch() / "all/f003.png"), read_file(scratch() / "one.png"));
  EXPECT_GT(difference("all/f001.png", "one.png"), 0.01);
  EXPECT_EQ(std::distance(fs::directory_iterator(scratch() / "all"), {}), 3);
}

TEST(Frames, ThoseThatExistAreSkipped) {
  write_scratch("f_0001.png", "done");
  EXPECT_THAT(render_to(orbiting_ball(), "f.png", {"--frames", "0:2"}).err, HasSubstr("skipped 1 of 3"));
  EXPECT_EQ(read_file(scratch() / "f_0001.png"), "done");
  EXPECT_TRUE(fs::exists(scratch() / "f_0002.png"));
  EXPECT_EQ(render_to(orbiting_ball(), "f.png", {"--frames", "2:1"}).status, 2);
}

TEST(Frames, TurntableTakesTheCameraAroundItsTarget) {
  ASSERT_EQ(render_to(orbiting_ball(), "t##.png", {"--frames", "30", "--turntable", "--camera", "0,-9,3,0,0,0"}).status,
            0);
  ASSERT_EQ(render_to(orbiting_ball(), "side.png", {"--time", "1", "--camera", "9,0,3,0,0,0"}).status, 0);
  EXPECT_LT(difference("t30.png", "side.png"), 1e-3);
}

TEST(Frames, OpenscadsTimeMovesTheModelAndNotTheCamera) {
  const auto model = write_scratch("slide.scad", "translate([40 * $t, 0, 0]) cube(5);");
  ASSERT_EQ(render_to(model, "a#.png", {"--frames", "0:2", "--fps", "1"}).status, 0);
  ASSERT_EQ(render_to(model, "b#.png", {"--frames", "6:6", "--fps", "1"}).status, 0);
  EXPECT_GT(difference("a0.png", "a2.png"), 0.005);
  EXPECT_EQ(difference("a2.png", "b6.png"), 0);
}

struct DecodedClip {
  std::vector<std::uint8_t> pixels;  ///< Of all frames.
  int milliseconds = 0;
};

DecodedClip decode_gif(const std::string& bytes) {
  int* delays = nullptr;
  glm::ivec4 shape(0);
  stbi_uc* pixels =
      stbi_load_gif_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()), static_cast<int>(bytes.size()), &delays,
                                &shape.x, &shape.y, &shape.z, &shape.w, 4);
  DecodedClip clip{{pixels, pixels + std::ptrdiff_t{4} * shape.x * shape.y * shape.z},
                   std::reduce(delays, delays + shape.z)};
  stbi_image_free(pixels);
  stbi_image_free(delays);
  return clip;
}

DecodedClip decode_webp(const std::string& bytes) {
  const WebPData data{reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()};
  WebPAnimDecoder* decoder = WebPAnimDecoderNew(&data, nullptr);
  DecodedClip clip;
  for (std::uint8_t* frame = nullptr; WebPAnimDecoderGetNext(decoder, &frame, &clip.milliseconds) != 0;)
    clip.pixels.insert(clip.pixels.end(), frame, frame + std::ptrdiff_t{4} * 48 * 32);
  WebPAnimDecoderDelete(decoder);
  return clip;
}

TEST(Frames, GifAndWebpHoldOnePeriodOfThem) {
  const Words words{"--turntable", "--period", "1", "--fps", "3"};
  for (const char* output : {"c#.png", "c.gif", "c.webp"})
    ASSERT_EQ(render_to(orbiting_ball(), output, words).status, 0);
  std::vector<glm::u8vec4> expected;
  for (const char* frame : {"c0.png", "c1.png", "c2.png"})
    std::ranges::copy(decode_bitmap(read_file(scratch() / frame)).texels, std::back_inserter(expected));
  for (const auto& clip : {decode_gif(read_file(scratch() / "c.gif")), decode_webp(read_file(scratch() / "c.webp"))}) {
    EXPECT_EQ(clip.milliseconds, 1000);
    ASSERT_EQ(clip.pixels.size(), 4 * expected.size());
    double error = 0;
    for (size_t i = 0; i < clip.pixels.size(); ++i)
      error += std::abs(clip.pixels[i] - expected[i / 4][static_cast<int>(i % 4)]);
    EXPECT_LT(error / static_cast<double>(clip.pixels.size()), 1.5);
  }
  ASSERT_EQ(render_to(orbiting_ball(), "clear.gif", {"--frames", "0:1", "--transparent"}).status, 0);
  EXPECT_EQ(decode_gif(read_file(scratch() / "clear.gif")).pixels.at(3), 0);
  EXPECT_THAT(render_to(orbiting_ball(), "fast.gif", {"--fps", "60"}).err, HasSubstr("0.1 to 50 frames a second"));
  EXPECT_THAT(render_to(orbiting_ball(), "long.gif", {"--period", "1e6"}).err, HasSubstr("past the limit"));
}

}  // namespace
}  // namespace kerf::test
