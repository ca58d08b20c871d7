// Looking into a scene, in the real window.
#include "support/open_window.hpp"

namespace kerf::test {
namespace {

using testing::DoubleNear;
using testing::Pointwise;

constexpr int kPocketPixels = 7854;

class Inspecting : public testing::Test {
 protected:
  Desktop desktop;
  OpenWindow window{{block_scene()}};
};

TEST_F(Inspecting, ClickSelectsWhatMadeTheSurfaceWhichCanBeHiddenOrIsolated) {
  EXPECT_NEAR(red(), kPocketPixels, 50);
  EXPECT_EQ(highlighted(), 0);
  Desktop::click(480, 370);
  EXPECT_TRUE(eventually([] { return highlighted() > 200; }));
  Desktop::press("Delete");
  EXPECT_TRUE(eventually([] { return red() == 0 && green() > 85000; }));
  Desktop::press("ctrl+z");
  EXPECT_TRUE(eventually([] { return red() > 5000; }));
  Desktop::press("Delete u i");
  EXPECT_TRUE(eventually([] { return red() > 5000 && green() == 0; }));
  Desktop::press("i");
  EXPECT_TRUE(eventually([] { return green() > 75000; }));
  EXPECT_EQ(window.close().at("selection"), "cylinder r 0.5, h 1");
}

TEST_F(Inspecting, TreeSelectsAndFolds) {
  // The difference is open: its box is the second row. Folded, it leaves nothing to click on there.
  Desktop::click(120, 74);
  EXPECT_TRUE(eventually([] { return highlighted() > 1000; }));
  Desktop::click(19, 54);
  Desktop::click(120, 94);
  EXPECT_TRUE(eventually([] { return highlighted() == 0; }));
  Desktop::click(19, 54);
  Desktop::click(120, 94);
  EXPECT_EQ(window.close().at("selection"), "cylinder r 0.5, h 1");
}

TEST_F(Inspecting, SectionFromAboveLetsAWallBeMeasuredToItsEdges) {
  Desktop::press("5");
  EXPECT_TRUE(eventually([] { return green() > 150'000; }));
  Desktop::press("x b");
  EXPECT_TRUE(eventually([] { return green() < 10'000 && red() > 5000; }));
  Desktop::settle();
  // The block's width of 3 now fills 92% of 630 pixels: its back is at 157, and the pocket's floor at 447.
  // The clicks are beside the cap, and out of line.
  Desktop::click(500, 153);
  EXPECT_TRUE(eventually([] { return highlighted() > 0; }));
  Desktop::click(503, 451);
  EXPECT_THAT(window.close().at("measured").get<std::vector<double>>(), Pointwise(DoubleNear(1e-4), {0.0, -1.5, 0.0}));
}

TEST_F(Inspecting, MeasurementGoesWhenTheSceneChanges) {
  Desktop::press("b");
  Desktop::click(400, 250);
  Desktop::click(600, 250);
  EXPECT_TRUE(eventually([] { return highlighted() > 100; }));
  Desktop::enter_at(735, panel_row(9), "0.5");
  EXPECT_TRUE(eventually([] { return highlighted() == 0; }));
  Desktop::press("ctrl+z");
}

TEST_F(Inspecting, WheelZoomsOnThePointUnderThePointer) {
  // The block's upper left corner.
  Desktop::act("mousemove 350 200 sleep 0.3 click --repeat 5 5");
  EXPECT_TRUE(eventually([] { return green() < 30'000; }));
  Desktop::settle();
  EXPECT_TRUE(eventually(
      [] { return Desktop::pixel(353, 203).g > 100 && Desktop::pixel(347, 203).g + Desktop::pixel(353, 197).g == 0; }));
}

TEST_F(Inspecting, SectionMovesByKeysPanelAndHandle) {
  // Through the middle it is behind the pocket, and the cap has no light.
  Desktop::press("x");
  EXPECT_TRUE(eventually([] { return red() + green() == 0; }));
  Desktop::press("--repeat 15 Next");
  EXPECT_TRUE(eventually([] { return red() > 5000 && green() < 1000; }));
  Desktop::enter_at(100, panel_row(2), "-2");
  EXPECT_TRUE(eventually([] { return green() > 75000; }));
  // From above, the handle points down from the plane.
  Desktop::enter_at(100, panel_row(2), "0");
  Desktop::press("5");
  EXPECT_TRUE(eventually([] { return Desktop::pixel(450, 300).g > 100 && Desktop::pixel(450, 400).g == 0; }));
  Desktop::drag({500, 420}, {500, 520});
  EXPECT_TRUE(eventually([] { return Desktop::pixel(450, 440).g > 100 && Desktop::pixel(450, 460).g == 0; }));
}

TEST_F(Inspecting, SectionFlipsAndTurnsInItsPanel) {
  // Of the block's upper left, upper right, lower left and lower right quarters, a 1 for each that shines.
  const auto leaves = [](int button_x, const std::string& quarters) {
    Desktop::click(button_x, panel_row(1));
    return eventually([&] {
      std::string seen;
      for (const int y : {250, 450}) {
        for (const int x : {400, 600}) seen += Desktop::pixel(x, y).g > 100 ? '1' : '0';
      }
      return seen == quarters;
    });
  };
  Desktop::press("x");
  EXPECT_TRUE(leaves(232, "1111")) << "Flip";
  EXPECT_TRUE(leaves(23, "1010")) << "X";
  EXPECT_TRUE(leaves(232, "0101")) << "Flip";
  EXPECT_TRUE(leaves(107, "0011")) << "Z";
  EXPECT_TRUE(leaves(171, "0000")) << "Face me";
}

TEST_F(Inspecting, DragOrbitsAboutThePointUnderThePointer) {
  // A quarter of the window's height is an eighth of a turn, here about (1, -1, 1).
  Desktop::drag({600, 250}, {425, 250});
  EXPECT_TRUE(eventually([] { return Desktop::pixel(400, 450).g == 0; }));
  const double half = std::sqrt(0.5);
  EXPECT_THAT(window.close().at("camera").at("eye").get<std::vector<double>>(),
              Pointwise(DoubleNear(0.02), {1 + 8 * half, -1 - 10 * half, 0.0}));
}

TEST(InspectingOnABusyDevice, LosesNoClick) {
  const Desktop desktop;
  OpenWindow window({block_scene()}, failing_driver());
  Desktop::press("b");
  const auto flag = write_scratch("fail.busy", "");
  for (const int x : {370, 620, 400, 600}) Desktop::click(x, 250);
  EXPECT_EQ(highlighted(), 0);
  std::filesystem::remove(flag);
  EXPECT_TRUE(eventually([] { return highlighted() > 100; }));
  EXPECT_THAT(window.close().at("measured").get<std::vector<double>>(), Pointwise(DoubleNear(1e-4), {2.0, 0.0, 0.0}));
}

TEST(InspectingAModel, DragOnItsFloorOrbitsAboutTheTarget) {
  const Desktop desktop;
  OpenWindow window(
      {write_scratch("cube.scad", "color([0, 1, 0]) cube(2, center = true);"), "--camera", "0,-10,6,0,0,0"});
  Desktop::drag({400, 600}, {500, 600});
  const auto camera = window.close().at("camera");
  EXPECT_GT(std::abs(camera.at("eye").at(0).get<double>()), 1);
  EXPECT_THAT(camera.at("target").get<std::vector<double>>(), Pointwise(DoubleNear(1e-6), {0.0, 0.0, 0.0}));
}

TEST(InspectingAModel, DigitsShowItsSidesAndHomeTheFirstView) {
  const Desktop desktop;
  // A green die with a colored plate on each side but the front.
  OpenWindow window({write_scratch("die.json", scene_text(R"(
      {"type": "box", "size": 2, "material": "g"},
      {"type": "box", "size": 1.9, "translate": [0, 0.1, 0], "material": "r"},
      {"type": "box", "size": 1.9, "translate": [-0.1, 0, 0], "material": "b"},
      {"type": "box", "size": 1.9, "translate": [0.1, 0, 0], "material": "rg"},
      {"type": "box", "size": 1.9, "translate": [0, 0, 0.1], "material": "gb"},
      {"type": "box", "size": 1.9, "translate": [0, 0, -0.1], "material": "rb"})",
                                                          R"(
      "camera": {"eye": [0, -10, 0]}, "environments": {"black": {"color": 0}}, "materials": {
        "r": {"color": 0, "emission": [1, 0, 0]}, "rg": {"color": 0, "emission": [1, 1, 0]},
        "g": {"color": 0, "emission": [0, 1, 0]}, "gb": {"color": 0, "emission": [0, 1, 1]},
        "b": {"color": 0, "emission": [0, 0, 1]}, "rb": {"color": 0, "emission": [1, 0, 1]}},)"))});
  const auto color_at = [](int x, int y) {
    std::string name;
    for (int channel = 0; channel < 3; ++channel)
      name += Desktop::pixel(x, y)[channel] > 120 ? std::string(1, "rgb"[channel]) : "";
    return name;
  };
  for (const auto& side : {std::pair("2", "r"), {"3", "b"}, {"4", "rg"}, {"5", "gb"}, {"6", "rb"}, {"1", "g"}}) {
    Desktop::press(side.first);
    EXPECT_TRUE(eventually([&] { return color_at(500, 350) == side.second; })) << side.first;
  }
  Desktop::press("7");
  EXPECT_TRUE(eventually([&] { return color_at(420, 400) + color_at(500, 230) + color_at(600, 400) == "ggbrg"; }));
  Desktop::press("Home");
  EXPECT_EQ(window.close().at("camera").at("eye"), nlohmann::json({0, -10, 0}));
}

TEST(InspectingAModel, GhostsBedAxesAndViews) {
  const Desktop desktop;
  OpenWindow window({write_scratch(
      "drilled.scad", "color([0, 1, 0]) difference() { cube(10, true); cylinder(r = 2, h = 16, center = true); }")});
  const auto reddish = [] {
    return Desktop::count_pixels([](glm::ivec3 rgb) { return rgb.r > rgb.g + 12 && rgb.r > rgb.b + 6; });
  };
  const int with_axes = reddish();
  Desktop::press("F4");
  EXPECT_GT(with_axes, reddish() + 20);
  const auto light = [] { return Desktop::count_pixels([](glm::ivec3 rgb) { return rgb.r > 150 && rgb.b > 150; }); };
  const int with_bed = light();
  Desktop::press("g");
  EXPECT_TRUE(eventually([&] { return light() < with_bed - 500; }));
  Desktop::press("v");
  EXPECT_TRUE(eventually([&] { return reddish() > with_axes + 1500; }));
  // View, Left.
  Desktop::click(111, 18);
  Desktop::click(150, 134);
  Desktop::press("o");
  const auto camera = window.close().at("camera");
  EXPECT_TRUE(camera.at("orthographic"));
  EXPECT_LT(camera.at("eye")[0], -5);
  EXPECT_NEAR(camera.at("eye")[1], 0, 0.1);
}

}  // namespace
}  // namespace kerf::test
