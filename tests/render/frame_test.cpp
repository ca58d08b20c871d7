// The frame as a whole: what it may depend on, and how radiance becomes pixels.
#include <fmt/core.h>

#include "compile/defaults.hpp"
#include "loading/loader.hpp"
#include "render/renderer.hpp"
#include "support/pictures.hpp"
#include "support/scratch.hpp"

namespace kerf::test {
namespace {

using testing::HasSubstr;

constexpr Size kOddSize{67, 41};

Picture showcase(Mode mode, const DeviceOptions& device, std::uint32_t seed = 0) {
  static const auto scene = load_showcase();
  return render(*scene, {.size = kOddSize, .mode = mode, .samples = 3, .seed = seed, .time = 1.5, .device = device});
}

TEST(Frame, DoesNotDependOnLocalSizeOrQueueOrder) {
  for (const auto mode : {Mode::preview, Mode::path}) {
    const auto first = showcase(mode, {});
    for (const auto order : {QueueOrder::in_order, QueueOrder::out_of_order}) {
      for (const LocalSize size : {LocalSize{0}, {1}, {37}, {256}, {3, 5}, {16, 16}}) {
        const auto other = showcase(mode, {.local_size = size, .queue_order = order});
        EXPECT_TRUE(other.radiance == first.radiance && other.pixels == first.pixels) << size.x << "x" << size.y;
      }
    }
  }
}

TEST(Frame, DependsOnTheSeed) { EXPECT_NE(showcase(Mode::path, {}, 1).radiance, showcase(Mode::path, {}, 2).radiance); }

class ShowcaseRenderer : public testing::Test {
 protected:
  std::vector<std::byte> draw(const View& shown, int samples) {
    std::vector<std::byte> pixels(row * kOddSize.height);
    renderer.draw(shown, {samples}, {}, {pixels.data(), row});
    return pixels;
  }

  Scene scene = with_defaults(*load_showcase(), 1);
  View view = view_of(scene, {.size = kOddSize});
  size_t row = size_t{4} * kOddSize.width;
  Device device{""};
  Renderer renderer{{device}, compile_scene(scene), {.queue_order = QueueOrder::out_of_order}};
};

TEST_F(ShowcaseRenderer, PictureDoesNotDependOnTheReadbackPath) {
  const auto plain = draw(view, 1);
  const PinnedMemory pinned(device, plain.size());
  renderer.draw(view, {0}, {}, {pinned.bytes().data(), row});
  EXPECT_TRUE(std::ranges::equal(pinned.bytes(), plain));

  const size_t pitch = row + 20;
  std::vector<std::byte> texture(pitch * kOddSize.height);
  renderer.draw(view, {0}, {}, {texture.data(), pitch});
  for (size_t i = 0; i < plain.size(); ++i) ASSERT_EQ(texture[i / row * pitch + i % row], plain[i]) << i;
}

TEST_F(ShowcaseRenderer, PictureDoesNotDependOnEarlierFramesOrOnBatching) {
  const auto fresh = draw(view, 4);
  View other = view;
  other.time = 2;
  other.environment = 0;
  EXPECT_NE(draw(other, 2), fresh);
  draw(view, 1);
  EXPECT_EQ(draw(view, 3), fresh);
}

TEST_F(ShowcaseRenderer, PictureDoesNotDependOnAStoppedFrame) {
  const auto whole = draw(view, 2);
  std::vector<std::byte> unused(whole.size());
  std::stop_source stop;
  stop.request_stop();
  EXPECT_FALSE(renderer.draw(view, {.stop = stop.get_token()}, {}, {unused.data(), row}));
  EXPECT_EQ(draw(view, 2), whole);
}

TEST(Frame, DoesNotDependOnHowManyLaunchesItTakes) {
  const auto scene = with_defaults(*scene_of(R"({"type": "sphere", "radius": 1})"), 1);
  const auto view = view_of(scene, {.size = {64, 3000}, .mode = Mode::preview});
  Renderer renderer({Device("")}, compile_scene(scene), {});
  std::vector<std::byte> untimed(size_t{4} * 64 * 3000);
  auto timed = untimed;
  const auto launches = renderer.draw(view, {}, {}, {untimed.data(), size_t{4} * 64}).value().launches;
  EXPECT_EQ(std::ranges::count(launches, "trace", &Launch::name), 3);
  renderer.restart();
  renderer.draw(view, {}, {}, {timed.data(), size_t{4} * 64});
  EXPECT_EQ(untimed, timed);
}

TEST_F(ShowcaseRenderer, RefusedLocalSizeGetsAMessageAndDoesNoHarm) {
  const auto before = draw(view, 1);
  renderer.set_tuning([](const DeviceInfo& info) { return tuning_for(info, {.local_size = {{128, 128}}}); });
  EXPECT_THAT(error_of([&] { draw(view, 1); }), HasSubstr("local size 128x128 is 16384 work-items"));
  renderer.set_tuning([](const DeviceInfo& info) { return tuning_for(info, {}); });
  EXPECT_EQ(draw(view, 1), before);
}

TEST(Frame, GeneralProgramDrawsWhatAScenesOwnDoes) {
  for (const auto* file : {"showcase.json", "cornell.json", "enclosure.scad"}) {
    const auto scene = with_defaults(*load_scene(std::filesystem::path(KERF_SOURCE_DIR "/scenes") / file), 1);
    auto view = view_of(scene, {.size = kOddSize, .mode = Mode::preview, .time = 1.5});
    Renderer renderer(open_devices(""), compile_scene(scene), {});
    std::array<Picture, 2> pictures;
    for (auto& picture : pictures) {
      renderer.accumulate(view, {});
      renderer.read_radiance(picture);
      view.is_general = true;
    }
    size_t unlike = 0;
    for (size_t i = 0; i < pictures[0].radiance.size(); ++i)
      unlike += std::abs(pictures[0].radiance[i] - pictures[1].radiance[i]) > 0.01 ? 1 : 0;
    // Rounding may send a ray past an edge.
    EXPECT_LT(unlike, pictures[0].radiance.size() / 200) << file;
  }
}

TEST(Frame, CountsOneRayAPixelOfAnEmptySky) {
  const auto scene = with_defaults(*scene_of(""), 1);
  Renderer renderer(open_devices(""), compile_scene(scene), {});
  std::vector<std::byte> pixels(size_t{4} * 67 * 41);
  const auto view = view_of(scene, {.size = kOddSize, .mode = Mode::preview});
  for (const int samples : {1, 3}) {
    EXPECT_EQ(renderer.draw(view, {samples}, {}, {pixels.data(), size_t{4} * 67})->rays, samples * 67 * 41);
  }
}

TEST(Frame, SceneWithNoLightsIsLitAndFramed) {
  const auto picture =
      render(*scene_of(R"({"type": "sphere", "radius": 40, "translate": [900, 0, 0], "material": "red"})",
                       R"("materials": {"red": {"color": [1, 0, 0], "specular": 0}},)"),
             {.size = kOddSize, .mode = Mode::preview});
  EXPECT_GT(radiance_at(picture, 33, 20).r, 0.2);
  EXPECT_EQ(radiance_at(picture, 33, 20).g, 0);
  EXPECT_GT(radiance_at(picture, 33, 0).g, 0);
}

int gray_shown(double radiance, const Look& look) {
  const auto scene = scene_of("", fmt::format(R"("environments": {{"e": {{"color": {}}}}},)", radiance));
  return render(*scene, {.size = {5, 3}, .mode = Mode::preview, .look = look}).pixels.at(0);
}

TEST(Look, ToneCurveAndSrgb) {
  // Narkowicz's curve takes 0.18 to 0.2669, which sRGB stores as 141.
  EXPECT_EQ(gray_shown(0.18, {.auto_exposure = false}), 141);
  EXPECT_EQ(gray_shown(0.045, {.auto_exposure = false, .exposure = 2}), 141);
  EXPECT_EQ(gray_shown(0, {}), 0);
  EXPECT_EQ(gray_shown(1e9, {.auto_exposure = false}), 255);
}

TEST(Look, AutomaticExposureUndoesBrightness) {
  EXPECT_EQ(gray_shown(1e-4, {}), gray_shown(1e4, {}));
  EXPECT_THAT(gray_shown(1e4, {}), testing::AllOf(testing::Gt(120), testing::Lt(180)));
}

TEST(Look, MasksLeaveAFlatPictureAlone) {
  for (const auto mask : {Mask::bloom, Mask::blur, Mask::sharpen}) {
    EXPECT_EQ(gray_shown(0.18, {.mask = mask, .mask_size = 31, .auto_exposure = false}), 141);
  }
}

TEST(Look, MaskReachesAsFarAsItsSizeAndLeavesRadianceAlone) {
  // The left half of the picture is a lamp, four times as bright as the sky.
  const auto scene =
      scene_of(R"({"type": "box", "size": [100, 0.001, 100], "translate": [-50, 0, 0], "material": "lamp"})",
               R"("camera": {"eye": [0, -5, 0]}, "environments": {"e": {"color": 0.1}},
                                 "materials": {"lamp": {"color": 0, "specular": 0, "emission": 0.4}},)");
  const auto with = [&](Mask mask) {
    return render(*scene, {.size = {40, 40}, .mode = Mode::preview, .look = {mask, 9, false}});
  };
  const auto at = [](const Picture& picture, size_t x) { return picture.pixels.at(4 * x); };
  const auto plain = with(Mask::none);
  const auto blurred = with(Mask::blur);
  EXPECT_GT(at(blurred, 23), at(plain, 23));
  EXPECT_EQ(at(blurred, 24), at(plain, 24));
  EXPECT_GT(at(with(Mask::bloom), 20), at(plain, 20));
  EXPECT_LT(at(with(Mask::sharpen), 20), at(plain, 20));
  EXPECT_EQ(blurred.radiance, plain.radiance);
}

}  // namespace
}  // namespace kerf::test
