// `render --frames`.
#include "io/image/images.hpp"
#include "support/scratch.hpp"
#include "util/files.hpp"

namespace kerf::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

Finished render_to(const std::string& file, const std::string& output, const std::vector<std::string>& more) {
  std::vector<std::string> words{"render", file, "-o", scratch() / output, "--size", "48x32", "--mode", "preview"};
  words.insert(words.end(), more.begin(), more.end());
  return run_kerf(words);
}

std::string orbiting_ball() {
  return write_scratch(
      "ball.json",
      scene_text(R"({"type": "sphere", "radius": 1, "translate": [2, 0, 0], "spin": {"degrees_per_second": 90}})"));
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
  const auto with = [&](std::vector<std::string> words) {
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

}  // namespace
}  // namespace kerf::test
