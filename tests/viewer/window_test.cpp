// The real window, on a real X server, driven by real input events.
#include <future>

#include "io/image/images.hpp"
#include "support/open_window.hpp"

namespace kerf::test {
namespace {

using testing::HasSubstr;

/// A cube that is green from the front and red from its left, before a black or a blue sky.
std::string cube_scene() {
  return write_scratch("cube.json", scene_text(R"(
      {"type": "box", "size": 1, "material": "green"},
      {"type": "box", "size": [0.1, 0.9, 0.9], "translate": [-0.46, 0, 0], "material": "red"})",
                                               R"(
      "camera": {"eye": [0, -6, 0]}, "environments": {"black": {"color": 0}, "blue": {"color": [0, 0, 1]}},
      "materials": {"green": {"color": 0, "specular": 0, "emission": [0, 1, 0]},
                    "red": {"color": 0, "specular": 0, "emission": [1, 0, 0]}},)"));
}

class Window : public testing::Test {
 protected:
  nlohmann::json close() { return window.close(); }

  static void focus_local_size(const std::string& size) {
    Desktop::press("l");
    Desktop::enter(size);
    Desktop::settle();
  }

  Desktop desktop;
  OpenWindow window{{cube_scene(), "--spp", "2"}};
};

TEST_F(Window, DragOnTheSkyOrbitsAroundTheTarget) {
  EXPECT_LT(red(), 500);
  // Half the window's height is a quarter turn.
  Desktop::act(
      "mousemove 400 500 sleep 0.3 mousedown 1 sleep 0.3 mousemove 575 500 sleep 0.3 mousemove 750 500 sleep 0.3 "
      "mouseup 1");
  EXPECT_TRUE(eventually([] { return red() > 10000; }));
  const auto camera = close().at("camera");
  EXPECT_THAT(camera.at("eye").get<std::vector<double>>(),
              testing::Pointwise(testing::DoubleNear(1e-6), {-6.0, 0.0, 0.0}));
}

TEST_F(Window, LocalSizeChangesAndARefusedOneLeavesTheOld) {
  const int before = green();
  focus_local_size("4x2");
  focus_local_size("999x999");
  EXPECT_EQ(green(), before);
  const auto summary = close();
  EXPECT_EQ(summary.at("local_size"), "4x2");
  EXPECT_THAT(summary.at("messages").dump(), HasSubstr("local size 999x999 is 998001 work-items"));
}

TEST_F(Window, ZoomsPansFliesFramesAndSwitchesEnvironment) {
  const int before = green();
  Desktop::act("click --repeat 3 5");
  EXPECT_TRUE(eventually([&] { return green() < before * 2 / 3; }));
  Desktop::act("key f");
  EXPECT_TRUE(eventually([&] { return green() > 4 * before; }));
  Desktop::act("key n");
  EXPECT_TRUE(eventually([] { return blue() > 10000; }));
  Desktop::act("mousedown 2 sleep 0.3 mousemove 450 500 sleep 0.3 mouseup 2 keydown e sleep 1 keyup e");
  const auto target = close().at("camera").at("target");
  EXPECT_LT(target[0], -0.05);
  EXPECT_GT(target[2], 0.05);
}

TEST_F(Window, ShiftDragPansAndRightDragLooksAround) {
  Desktop::act("keydown shift");
  Desktop::drag({400, 500}, {400, 570});
  Desktop::act("keyup shift mousedown 3 sleep 0.3 mousemove 450 570 sleep 0.3 mouseup 3");
  const auto camera = close().at("camera");
  EXPECT_NEAR(camera.at("eye")[0], 0, 1e-9);
  EXPECT_NEAR(camera.at("eye")[1], -6, 1e-9);
  EXPECT_GT(camera.at("eye")[2], 0.2);
  EXPECT_GT(std::abs(camera.at("target")[0].get<double>()), 0.2);
}

TEST_F(Window, FollowsAResizeAndThenRests) {
  Desktop::act("search --name cube.json windowsize 701 403");
  const auto summary = close();
  EXPECT_EQ(summary.at("size"), nlohmann::json({701, 403}));
  EXPECT_EQ(summary.at("samples"), 2);
  EXPECT_LT(summary.at("frames"), 15);
}

TEST(WindowOfAModel, DenoisesUnlessToldNotTo) {
  const Desktop desktop;
  const auto denoising_ms = [](std::vector<std::string> words) {
    words.insert(words.end(), {cube_scene(), "--mode", "path"});
    OpenWindow window(words);
    return window.close().at("kernels").at("denoise").at("median_ms").get<double>();
  };
  EXPECT_GT(denoising_ms({}), 0);
  EXPECT_EQ(denoising_ms({"--no-denoise"}), 0);
}

TEST(WindowOfAModel, SmoothsItsFacetsOnAKey) {
  const Desktop desktop;
  OpenWindow window({write_scratch("rod.scad", "color([0, 1, 0]) cylinder(r = 1, h = 2);"), "--view", "top"});
  const auto area = [] { return Desktop::count_pixels([](glm::ivec3 rgb) { return rgb.g > rgb.r + rgb.b + 30; }); };
  // A pentagon has 76% of its circle's area.
  const int faceted = area();
  Desktop::press("r");
  EXPECT_TRUE(eventually([&] { return area() > 1.15 * faceted; }));
}

TEST(WindowOfAScene, SpinsOnlyWhileItIsNotPaused) {
  const Desktop desktop;
  OpenWindow window({spinning_scene(), "--paused"});
  EXPECT_EQ(red(), 0);
  Desktop::act("key space");
  EXPECT_TRUE(eventually([] { return red() > 1000; }));
  Desktop::press("space");
  window.close();
}

TEST(WindowOfAScene, KeysChooseThePathTracerAndItsDenoiser) {
  const Desktop desktop;
  OpenWindow window({glow_scene(), "--paused", "--no-denoise"});
  EXPECT_LT(grain(), 100);
  Desktop::press("p");
  EXPECT_TRUE(eventually([] { return grain() > 3000; }));
  Desktop::press("c");
  // What is left depends on the smaller frames that were blended in on the way.
  EXPECT_TRUE(eventually([] { return grain() < 600; }));
}

int tinted_pixels(int channel) {
  return Desktop::count_pixels([=](glm::ivec3 rgb) { return 3 * rgb[channel] > 2 * (rgb.r + rgb.g + rgb.b) + 100; });
}

TEST(LiveWindow, FollowsSavesAndKeepsThePictureAndTheCameraThroughAnError) {
  const Desktop desktop;
  write_scratch("paint.scad", "paint = ;");
  const auto model = write_scratch("live.scad", "include <paint.scad>\ncolor(paint) cube(10, center = true);");
  Process viewer({kerf_program(), model, "--size", "1000x700", "--mode", "preview", "--spp", "1", "--camera",
                  "20,-30,20,0,0,0", "--json"});
  // The error is red.
  ASSERT_TRUE(
      eventually([] { return Desktop::count_pixels([](glm::ivec3 rgb) { return rgb.r > rgb.b + 80; }) > 100; }));
  write_scratch("paint.scad", "paint = [0, 1, 0];");
  ASSERT_TRUE(eventually([] { return tinted_pixels(1) > 10000; }));
  // `write_scratch` saves by renaming.
  write_scratch("paint.scad", "paint = [0, 0, 1];");
  ASSERT_TRUE(eventually([] { return tinted_pixels(2) > 10000; }));

  Desktop::settle();
  write_scratch("live.scad", "cube(;");
  Desktop::settle();
  Desktop::settle();
  EXPECT_GT(tinted_pixels(2), 10000);
  const auto summary = nlohmann::json::parse(viewer.stop().out);
  EXPECT_EQ(summary.at("loads"), 2);
  EXPECT_EQ(summary.at("camera").at("eye"), nlohmann::json({20, -30, 20}));
  EXPECT_THAT(summary.at("messages").dump(), HasSubstr("live.scad:1:6: expected "));
}

TEST(WindowReadback, BothPathsShowWhatRenderWrites) {
  const Desktop desktop;
  const std::vector<std::string> common{cube_scene(), "--size", "997x699",  "--mode",       "preview",
                                        "--spp",      "2",      "--camera", "-3,-5,2,0,0,0"};
  const auto middle_rows = [&](const std::string& command, std::vector<std::string> words) {
    words.insert(words.begin(), common.begin(), common.end());
    words.insert(words.begin(), command);
    words.push_back(scratch() / "shot.png");
    EXPECT_EQ(run_kerf(words).status, 0);
    const auto image = read_image(scratch() / "shot.png");
    std::vector<glm::vec3> clear_of_panels;
    for (size_t i = 0; i < image.texels.size(); ++i) {
      if (i / 997 > 150 && i / 997 < 560 && i % 997 > 320 && i % 997 < 680) clear_of_panels.push_back(image.texels[i]);
    }
    return clear_of_panels;
  };
  const auto rendered = middle_rows("render", {"-o"});
  for (const char* path : {"pinned", "texture"}) {
    EXPECT_TRUE(middle_rows("view", {"--readback", path, "--exit-after", "9", "--screenshot"}) == rendered) << path;
  }
}

TEST(Quitting, DoesNotWaitForADriverThatIsBusy) {
  const Desktop desktop;
  OpenWindow window({block_scene()}, failing_driver());
  const auto flag = write_scratch("fail.busy", "");
  Desktop::press("3");
  Desktop::act("key ctrl+q");
  auto summary = std::async(std::launch::async, [&] { return window.await_end(); });
  EXPECT_EQ(summary.wait_for(std::chrono::seconds(10)), std::future_status::ready);
  std::filesystem::remove(flag);
  EXPECT_GT(summary.get().at("frames"), 0);
}

}  // namespace
}  // namespace kerf::test
