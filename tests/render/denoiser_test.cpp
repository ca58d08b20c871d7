#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>

#include "compile/defaults.hpp"
#include "render/renderer.hpp"
#include "support/scratch.hpp"
#include "support/studio.hpp"

namespace kerf::test {
namespace {

constexpr Size kSize{96, 96};

/// A white furnace is 1 everywhere, so all else is error. This one is a rough metal floor with a ball that orbits.
class Denoising : public testing::Test {
 protected:
  std::vector<float> draw(const View& shown, int samples) {
    std::vector<std::byte> pixels(size_t{4} * kSize.width * kSize.height);
    renderer.draw(shown, {samples}, {}, {pixels.data(), size_t{4} * kSize.width});
    Picture picture;
    renderer.read_radiance(picture);
    return picture.radiance;
  }

  double error_of(const View& shown, int samples) {
    const auto radiance = draw(shown, samples);
    double sum = 0;
    for (const float value : radiance) sum += std::pow(value - 1, 2);
    return sum / static_cast<double>(radiance.size());
  }

  /// The error of one sample of `view`, after these steps have led up to it, over that of one with nothing before it.
  double gain_after(const std::function<void(View&, int)>& step_back) {
    const double alone = error_of(view, 1);
    for (int steps = 20; steps > 0; --steps) {
      View earlier = view;
      step_back(earlier, steps);
      draw(earlier, 1);
    }
    return error_of(view, 1) / alone;
  }

  Scene scene = with_defaults(*studio(R"({"type": "plane", "material": "it"},
      {"type": "sphere", "radius": 1, "translate": [0.3, 0, 1], "material": "it", "spin": {"degrees_per_second": 90}})",
                                      R"("camera": {"eye": [0, -4, 4], "target": [0, 0, 1], "fov": 25},)" + kWhiteSky,
                                      R"({"metallic": 1, "roughness": 0.9})"),
                              1);
  View view = view_of(scene, {.size = kSize, .denoise = true});
  Renderer renderer{open_devices(""), compile_scene(scene), {.queue_order = QueueOrder::out_of_order}};
};

TEST_F(Denoising, FourSamplesBeatSixtyFourRawOnes) {
  const double denoised = error_of(view, 4);
  view.denoise = false;
  EXPECT_LT(denoised, error_of(view, 64));
}

TEST_F(Denoising, EarlierFramesHelpWhileTheCameraMoves) {
  EXPECT_LT(gain_after([](View& earlier, int steps) { earlier.camera.eye.x -= 0.05 * steps; }), 0.4);
}

TEST_F(Denoising, EarlierFramesHelpWhileAnObjectMoves) {
  EXPECT_LT(gain_after([](View& earlier, int steps) { earlier.time -= 0.05 * steps; }), 0.4);
}

TEST_F(Denoising, ConvergedPictureIsLeftAlone) {
  view.size = {4, 4};
  const auto denoised = draw(view, 4096);
  view.denoise = false;
  EXPECT_THAT(denoised, testing::Pointwise(testing::FloatNear(1e-5), draw(view, 4096)));
}

TEST_F(Denoising, ShadowThatHasMovedLeavesNoTrail) {
  scene = with_defaults(
      *studio(
          kFloor +
              R"(, {"type": "box", "size": [4, 9, 0.1], "translate": [2, 0, 9], "spin": {"degrees_per_second": 180}})",
          R"("camera": {"eye": [1, 0, 1], "target": [1, 0, 0]},
                            "lights": [{"type": "sun", "direction": [0, 0, -1], "irradiance": 3.14159265}],)"),
      1);
  renderer.set_scene(compile_scene(scene));
  view = view_of(scene, {.size = kSize, .bounces = 1, .denoise = true});
  EXPECT_THAT(draw(view, 16), testing::Each(0));
  view.time = 1;
  EXPECT_THAT(mean_radiance({kSize, draw(view, 1)}), is_color(kClay, 0.01));
}

// Its guides take more private memory than any other build, and a CPU driver may choose groups of 4,096.
TEST(Denoiser, WorksInTheWorkGroupsThatTheDriverChooses) {
  const auto scene = load_scene(KERF_SOURCE_DIR "/scenes/cornell.json");
  RenderOptions options{.size = {1024, 64}, .samples = 1, .denoise = true};
  const auto usual = render(*scene, options);
  options.device.local_size = LocalSize{};
  EXPECT_TRUE(render(*scene, options).radiance == usual.radiance);
}

TEST(Denoiser, KeepsAnEdgeBetweenColorsSharp) {
  const auto scene = studio(R"({"type": "box", "size": 2, "translate": [-1, 0, -1], "material": "red"},
                               {"type": "box", "size": 2, "translate": [1, 0, -1], "material": "blue"})",
                            R"("camera": {"eye": [0, 0, 1], "up": [0, 1, 0]},)" + kWhiteSky);
  const auto picture = render(*scene, {.size = {32, 32}, .samples = 2, .denoise = true});
  EXPECT_THAT(radiance_at(picture, 15, 9), is_color({1, 0, 0}, 0.05));
  EXPECT_THAT(radiance_at(picture, 16, 9), is_color({0, 0, 1}, 0.05));
}

TEST(Denoiser, TreatsNoiseAlikeWhateverItsColor) {
  const auto lit_by = [](const std::string& color, int samples) {
    const auto scene = studio(R"({"type": "plane", "material": "it"})",
                              R"("camera": {"eye": [0, -4, 4]}, "environments": {"sky": {"color": )" + color + "}},",
                              R"({"metallic": 1, "roughness": 0.9})");
    return render(*scene, {.size = {48, 48}, .samples = samples, .denoise = true}).radiance;
  };
  for (const int samples : {1, 4}) {
    const auto white = lit_by("1", samples);
    const auto blue = lit_by("[0, 0, 1]", samples);
    for (size_t i = 2; i < white.size(); i += 3) ASSERT_NEAR(blue[i], white[i], 2e-3) << samples;
  }
}

TEST(Guides, AreLayersOfAnExr) {
  const auto file = scratch() / "guides.exr";
  const auto scene = studio(R"({"type": "plane", "material": "clay", "rotate": [30, 0, 0]})",
                            needle_camera("[0, 0, 5]", "[0, 0, 0]") + kWhiteSky);
  save_picture(render(*scene, {.size = {1, 1}, .samples = 4, .guides = true}), file);

  Imf::InputFile input(file.string().c_str());
  std::map<std::string, float> found;
  Imf::FrameBuffer frame;
  for (auto each = input.header().channels().begin(); each != input.header().channels().end(); ++each) {
    frame.insert(each.name(), Imf::Slice::Make(Imf::FLOAT, &found[each.name()], input.header().dataWindow()));
  }
  input.setFrameBuffer(frame);
  input.readPixels(0);
  const std::map<std::string, float> expected{
      {"R", 0.8},        {"G", 0.5},      {"B", 0.2},         {"albedo.R", 0.8},   {"albedo.G", 0.5},
      {"albedo.B", 0.2}, {"normal.X", 0}, {"normal.Y", -0.5}, {"normal.Z", 0.866}, {"depth.Z", 5}};
  for (const auto& [name, value] : expected) EXPECT_NEAR(found.at(name), value, 0.001) << name;
}

}  // namespace
}  // namespace kerf::test
