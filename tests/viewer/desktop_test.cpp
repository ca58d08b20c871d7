// The real window, on other people's desktops and with their files.
#include <fmt/core.h>

#include "support/open_window.hpp"
#include "util/files.hpp"
#include "util/timing.hpp"

namespace kerf::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

int light_pixels() {
  return Desktop::count_pixels([](glm::ivec3 rgb) { return rgb.r > 120 && rgb.g > 120 && rgb.b > 120; });
}

/// The panels are dark, over a model's light sky and ground.
int panel_pixels() {
  return Desktop::count_pixels([](glm::ivec3 rgb) { return rgb.r < 60 && rgb.g < 60 && rgb.b < 60; });
}

TEST(OtherDesktop, ShortcutsWorkUnderARussianLayoutAndTheCompositorStaysOn) {
  const Desktop desktop;
  ASSERT_EQ(Process({"setxkbmap", "ru"}).wait().status, 0);
  OpenWindow window({block_scene()});
  // The key codes of N and O.
  Desktop::press("57 32");
  EXPECT_TRUE(eventually([] { return blue() > 100'000; }));
  EXPECT_THAT(Process({"xprop", "-name", "block.json - kerf"}).wait().out,
              testing::AllOf(HasSubstr("WM_CLASS"), testing::Not(HasSubstr("BYPASS_COMPOSITOR"))));
  EXPECT_FALSE(window.close().at("camera").at("orthographic"));
}

TEST(OtherDesktop, PanelsFollowXftDpi) {
  const Desktop desktop;
  const auto lettering = [](const std::vector<std::string>& words) {
    OpenWindow window(words);
    Desktop::press("F3");
    const int pixels = light_pixels();
    Desktop::press("F3");
    window.close();
    return pixels;
  };
  // The first window may still be compiling, so it is not one of the two that must be alike.
  const int plain = lettering({block_scene()});
  const int enlarged = lettering({block_scene(), "--panel-scale", "1.5"});
  EXPECT_GT(enlarged, 1.5 * plain);
  ASSERT_EQ(Process({"xprop", "-root", "-f", "RESOURCE_MANAGER", "8s", "-set", "RESOURCE_MANAGER", "Xft.dpi:\t144\n"})
                .wait()
                .status,
            0);
  // The digits of the frame's time differ.
  EXPECT_NEAR(lettering({block_scene()}), enlarged, 300);
}

TEST(OtherFiles, EscapeClosesAMenuAndATimeStampInTheFutureReloadsNothing) {
  const Desktop desktop;
  const auto model = write_scratch("part.scad", "color([0, 1, 0]) cube(10);");
  const auto scene = write_scratch("scene.json", scene_text(R"({"type": "file", "path": "part.scad"})"));
  for (const auto& file : {model, scene})
    fs::last_write_time(file, fs::file_time_type::clock::now() + std::chrono::hours(9));
  OpenWindow window({scene});
  const int usual = panel_pixels();
  Desktop::click(161, 18);
  EXPECT_GT(panel_pixels(), usual + 10'000);
  Desktop::press("Escape");
  EXPECT_NEAR(panel_pixels(), usual, 5000);
  EXPECT_EQ(window.close().at("loads"), 1);
}

TEST(OtherFiles, NamesAreShownAsTheyAreWritten) {
  const Desktop desktop;
  const auto render_picture = [](const std::string& name) {
    const auto material = "\"" + name + "\"";
    OpenWindow window(
        {write_scratch("a.json", scene_text(R"({"type": "box", "size": 2, "material": )" + material + "}",
                                            R"("materials": {)" + material + R"(: {"color": [0, 1, 0]}},)"))});
    std::vector<int> field;
    for (int x = 715; x < 800; ++x) field.push_back(Desktop::pixel(x, panel_row(1)).r);
    window.close();
    return field;
  };
  EXPECT_NE(render_picture("a##b"), render_picture("a"));
  // Characters that no font has would all look alike.
  EXPECT_NE(render_picture("底座"), render_picture("齿轮"));
}

TEST(Parameters, FlagBeatsTheSceneAndTheWindowBeatsBothWithAllItsDigits) {
  const Desktop desktop;
  write_scratch("part.scad",
                "seed = 1;\nangle = 0; // [0:45:180]\necho(seed - 1234567, angle);\ncolor([0, 1, 0]) cube(10);\n");
  const auto scene =
      write_scratch("scene.json", scene_text(R"({"type": "file", "path": "part.scad", "define": ["seed=5"]})"));
  EXPECT_THAT(OpenWindow({scene, "-D", "seed=1234569"}).close().at("messages").dump(), HasSubstr("ECHO: 2, 0"));

  OpenWindow window({scene, "-D", "seed=1234569"});
  Desktop::enter_at(760, panel_row(6), "1234567.25");
  // A step is 50 pixels, and no frame moves as far as half of that.
  Desktop::act(fmt::format("mousemove 730 {} sleep 0.3 mousedown 1", panel_row(7)));
  for (int i = 0; i < 10; ++i) Desktop::act("sleep 0.15 mousemove_relative 6 0");
  Desktop::act("sleep 0.3 mouseup 1 sleep 2");
  Desktop::settle();
  Desktop::press("ctrl+s");
  EXPECT_THAT(window.close().at("messages").dump(), HasSubstr("ECHO: 0.25, 45"));
}

TEST(LongLoad, IsStoppedByEscapeByANewSaveAndByASignal) {
  const Desktop desktop;
  const std::string cube = "color([0, 1, 0, 1]) { cube(size = [1, 1, 1]); }";
  const std::string endless = "function f(n) = n < 2 ? 1 : f(n - 1) + f(n - 2); cube(f(60));";
  OpenWindow window({write_scratch("part.scad", cube)});
  const auto shows_status = [] {
    int brightest = 0;
    for (int x = 180; x < 220; ++x) brightest = std::max(brightest, Desktop::pixel(x, 686).g);
    return brightest > 120;
  };
  EXPECT_TRUE(eventually([&] { return !shows_status(); }));
  const auto start_loading = [&] {
    write_scratch("part.scad", endless);
    Desktop::act("sleep 2");
  };
  constexpr std::chrono::seconds kSoon(20);
  start_loading();
  EXPECT_TRUE(shows_status());
  Desktop::act("key Escape");
  EXPECT_TRUE(eventually(complains, kSoon));
  start_loading();
  write_scratch("part.scad", "color([1, 0, 0, 1]) { cube(size = [1, 1, 1]); }");
  EXPECT_TRUE(eventually([] { return !complains(); }, kSoon));
  // A load counts once it is shown, which may wait for the kernels of the first click.
  EXPECT_TRUE(
      eventually([] { return Desktop::count_pixels([](glm::ivec3 c) { return c.r > c.g + c.b + 30; }) > 5000; }));
  start_loading();
  const Stopwatch stopwatch;
  EXPECT_EQ(window.close_in_motion().at("loads"), 2);
  EXPECT_LT(stopwatch.milliseconds(), 20'000);
}

}  // namespace
}  // namespace kerf::test
