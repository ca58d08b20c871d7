// The control panel's fields, in the real window.
#include <fmt/core.h>

#include "support/open_window.hpp"
#include "util/files.hpp"

namespace kerf::test {
namespace {

/// From the list in that row, counting from 0.
void pick(int row, int item) {
  Desktop::click(780, panel_row(row));
  Desktop::click(780, panel_row(row) + 27 + 20 * item);
}

/// With Object folded, the rows from 1 on are Light, Camera, Drawing, Look and Device.
class Panel : public testing::Test {
 protected:
  Panel() { Desktop::click(800, panel_row(0)); }

  Desktop desktop;
  OpenWindow window{{block_scene()}};
};

TEST_F(Panel, LookSetsTheExposureAndTheMask) {
  const int before = Desktop::pixel(400, 250).g;
  Desktop::click(800, panel_row(4));
  Desktop::enter_at(780, panel_row(7), "-3");
  EXPECT_TRUE(eventually([&] { return Desktop::pixel(400, 250).g < before - 50; }));
  // The block's edge is 12 pixels from there.
  EXPECT_EQ(Desktop::pixel(338, 250).g, 0);
  pick(5, 2);
  Desktop::enter_at(780, panel_row(6), "99");
  EXPECT_TRUE(eventually([] { return Desktop::pixel(338, 250).g > 0; }));
}

TEST_F(Panel, DrawingShowsTheHeatMap) {
  Desktop::click(800, panel_row(3));
  pick(6, 1);
  EXPECT_TRUE(eventually([] { return green() == 0; }));
  pick(6, 0);
  EXPECT_TRUE(eventually([] { return green() > 75000; }));
}

TEST_F(Panel, OtherQueueAndReadbackShowTheSamePicture) {
  const int before = green();
  Desktop::click(800, panel_row(5));
  pick(9, 1);
  pick(8, 1);
  Desktop::settle();
  EXPECT_EQ(green(), before);
  EXPECT_EQ(window.close().at("compiles"), 2);
}

TEST_F(Panel, CameraSetsTheLens) {
  Desktop::click(800, panel_row(2));
  Desktop::enter_at(780, panel_row(5), "90");
  Desktop::enter_at(780, panel_row(6), "5");
  Desktop::click(719, panel_row(7));
  // The block's face is 3 wide and 9 away, so it takes a sixth of the height.
  EXPECT_TRUE(eventually([] { return std::abs(red() + green() - 117 * 117) < 300; }));
  Desktop::press("ctrl+s");
  window.close();
  const auto camera = nlohmann::json::parse(read_file(scratch() / "block.json")).at("camera");
  EXPECT_EQ(camera.at("aperture"), 0.5);
  EXPECT_FALSE(camera.contains("projection"));
}

TEST_F(Panel, AutomaticExposureCanBeTurnedOff) {
  const int metered = Desktop::pixel(400, 250).g;
  const auto fixed =
      render(*load_scene(block_scene("copy.json")),
             {.size = {100, 70}, .mode = Mode::preview, .look = {.mask = Mask::none, .auto_exposure = false}});
  const int unmetered = fixed.pixels.at(4 * (100 * 25 + 40) + 1);
  ASSERT_GT(std::abs(metered - unmetered), 10);
  Desktop::click(800, panel_row(4));
  Desktop::click(719, panel_row(8));
  EXPECT_TRUE(eventually([&] { return std::abs(Desktop::pixel(400, 250).g - unmetered) <= 1; }));
}

// A scene of several objects has no Object until one is selected, so the rows from 0 on are Light, Camera and so on.

TEST(PanelOfAScene, PreviewsInMotionAndChoosesTheMode) {
  const Desktop desktop;
  OpenWindow window({glow_scene(), "--paused", "--no-denoise"});
  EXPECT_LT(grain(), 100);
  Desktop::click(800, panel_row(2));
  pick(3, 1);
  EXPECT_TRUE(eventually([] { return grain() > 400; }));
  Desktop::click(800, panel_row(2));
  Desktop::click(800, panel_row(4));
  Desktop::click(719, panel_row(10));
  // A lower resolution would smooth the grain too.
  Desktop::click(719, panel_row(9));
  EXPECT_GT(grain(), 400);
  Desktop::act("key space");
  EXPECT_TRUE(eventually([] { return grain() < 100; }));
  Desktop::act("key space");
  EXPECT_TRUE(eventually([] { return grain() > 400; }));
}

TEST(PanelOfAScene, KeepsTheResolutionInMotionIfToldTo) {
  const Desktop desktop;
  const auto width_in_motion = [](bool is_unticked) {
    // No single core traces 700,000 paths in the 50 ms that a frame in motion may take.
    OpenWindow window({glow_scene(), "--paused", "--no-denoise", "--device", "cpu"},
                      {"POCL_MAX_PTHREAD_COUNT=1", "CL_CONFIG_CPU_TBB_NUM_WORKERS=1"});
    const auto wall = Desktop::pixel(640, 350);
    Desktop::press("p");
    EXPECT_TRUE(eventually([&] { return Desktop::pixel(640, 350) != wall; }));
    if (is_unticked) {
      Desktop::click(800, panel_row(4));
      Desktop::click(719, panel_row(9));
    }
    Desktop::settle();
    const auto still = green();
    Desktop::act("key space");
    EXPECT_TRUE(eventually([&] { return green() != still; }));
    return window.close_in_motion().at("size").at(0).get<int>();
  };
  EXPECT_LT(width_in_motion(false), 1000);
  EXPECT_EQ(width_in_motion(true), 1000);
}

TEST(PanelOfAScene, SetsTheSpeedAndPauses) {
  const Desktop desktop;
  OpenWindow window({spinning_scene(), "--paused"});
  Desktop::click(800, panel_row(2));
  Desktop::enter_at(780, panel_row(6), "0");
  Desktop::click(719, panel_row(7));
  EXPECT_FALSE(eventually([] { return red() > 0; }, std::chrono::seconds(2)));
  Desktop::click(719, panel_row(7));
  Desktop::enter_at(780, panel_row(6), "-2");
  EXPECT_EQ(red(), 0);
  Desktop::act(fmt::format("mousemove 719 {} sleep 0.15 click 1", panel_row(7)));
  EXPECT_TRUE(eventually([] { return red() > 1000; }));
}

TEST(PanelOfAScene, LimitsTheBounces) {
  const Desktop desktop;
  // The green is behind a pane that fills the view, and so two surfaces away.
  OpenWindow window({write_scratch("pane.json", scene_text(R"(
      {"type": "box", "size": [30, 0.1, 30], "translate": [0, -3, 0], "material": "glass"},
      {"type": "box", "size": 2, "material": "green"})",
                                                           R"(
      "camera": {"eye": [0, -8, 0]}, "environments": {"black": {"color": 0}},
      "materials": {"glass": {"transmission": 1, "roughness": 0, "color": 1}, "green": {"color": 0, "emission": [0, 1, 0]}},)"))});
  Desktop::click(800, panel_row(2));
  Desktop::enter_at(780, panel_row(4), "1");
  EXPECT_TRUE(eventually([] { return green() == 0; }));
  Desktop::enter_at(780, panel_row(4), "3");
  EXPECT_TRUE(eventually([] { return green() > 5000; }));
}

TEST(PanelOfAScene, SoftensASun) {
  const Desktop desktop;
  // A sharp sun hides a wall behind a block, as seen from a camera that is between them. A wide one reaches round it.
  const auto file = write_scratch("shade.json", scene_text(R"(
      {"type": "box", "size": [20, 1, 20], "material": "green"},
      {"type": "box", "size": 2, "translate": [0, -12, 0]})",
                                                           R"(
      "camera": {"eye": [0, -8, 0]}, "environments": {"black": {"color": 0}},
      "materials": {"green": {"color": [0, 1, 0], "specular": 0}},
      "lights": [{"type": "sun", "direction": [0, 1, 0], "irradiance": 3}],)"));
  OpenWindow window({file});
  const auto lit_in_the_shadow = [] {
    int count = 0;
    for (int x = 470; x < 530; ++x) count += Desktop::pixel(x, 350).g > 50 ? 1 : 0;
    return count;
  };
  Desktop::press("p");
  Desktop::settle();
  EXPECT_EQ(lit_in_the_shadow(), 0);
  Desktop::click(800, panel_row(0));
  Desktop::enter_at(780, 165, "60");
  EXPECT_TRUE(eventually([&] { return lit_in_the_shadow() > 40; }));
  Desktop::press("ctrl+s");
  window.close();
  EXPECT_EQ(nlohmann::json::parse(read_file(file)).at("lights").at(0).at("diameter"), 60);
}

TEST(PanelOfAModel, TakesATickAChoiceAndAText) {
  const Desktop desktop;
  OpenWindow window({write_scratch("sign.scad", R"(
      lid = false;
      size = 2; // [2:Small, 5:Large]
      label = "a";
      color(lid && size == 5 && label == "it's \"b\"" ? [0, 0, 1] : [0, 1, 0]) cube(9);)")});
  Desktop::click(719, panel_row(1));
  pick(2, 1);
  Desktop::click(780, panel_row(3));
  Desktop::press_in_a_slow_frame("ctrl+a");
  Desktop::enter("it's \"b\"");
  EXPECT_TRUE(eventually([] { return Desktop::pixel(500, 400).b > Desktop::pixel(500, 400).g + 50; }));
  // Discard the changes.
  Desktop::press("ctrl+q");
  Desktop::click(500, 365);
  window.await_end();
}

}  // namespace
}  // namespace kerf::test
