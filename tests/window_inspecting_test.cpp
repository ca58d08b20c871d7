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
  Desktop::press("u i");
  EXPECT_TRUE(eventually([] { return red() > 5000 && green() == 0; }));
  Desktop::press("i");
  EXPECT_TRUE(eventually([] { return green() > 75000; }));
  EXPECT_EQ(window.close().at("selection"), "cylinder r 0.5, h 1");
}

TEST_F(Inspecting, TreeSelectsAndFolds) {
  // The difference is open: its box is the second row. Folded, it leaves nothing to click on there.
  Desktop::click(120, 87);
  EXPECT_GT(highlighted(), 1000);
  Desktop::click(30, 67);
  Desktop::click(120, 107);
  EXPECT_TRUE(eventually([] { return highlighted() == 0; }));
  Desktop::click(30, 67);
  Desktop::click(120, 107);
  EXPECT_EQ(window.close().at("selection"), "cylinder r 0.5, h 1");
}

TEST_F(Inspecting, SectionFromAboveLetsAWallBeMeasuredToItsEdges) {
  Desktop::press("5");
  EXPECT_TRUE(eventually([] { return green() > 150'000; }));
  Desktop::press("x b");
  EXPECT_TRUE(eventually([] { return green() < 10'000 && red() > 5000; }));
  Desktop::settle();
  // The block's width of 3 now fills 92% of 630 pixels: its back is at 157, and the pocket's floor at 447.
  Desktop::click(500, 161);
  EXPECT_TRUE(eventually([] { return highlighted() > 0; }));
  Desktop::click(500, 443);
  EXPECT_THAT(window.close().at("measured").get<std::vector<double>>(), Pointwise(DoubleNear(1e-4), {0.0, -1.5, 0.0}));
}

TEST_F(Inspecting, SectionMovesByKeysPanelAndHandle) {
  // Through the middle it is behind the pocket, and the cap has no light.
  Desktop::press("x");
  EXPECT_TRUE(eventually([] { return red() + green() == 0; }));
  Desktop::press("--repeat 15 Next");
  EXPECT_TRUE(eventually([] { return red() > 5000 && green() < 1000; }));
  Desktop::enter_at(780, panel_row(12), "-2");
  EXPECT_TRUE(eventually([] { return green() > 75000; }));
  // From above, the handle points down from the plane.
  Desktop::enter_at(780, panel_row(12), "0");
  Desktop::press("5");
  EXPECT_TRUE(eventually([] { return Desktop::pixel(450, 300).g > 100 && Desktop::pixel(450, 400).g == 0; }));
  Desktop::drag({500, 420}, {500, 520});
  EXPECT_TRUE(eventually([] { return Desktop::pixel(450, 440).g > 100 && Desktop::pixel(450, 460).g == 0; }));
}

TEST_F(Inspecting, DragOrbitsAboutThePointUnderThePointer) {
  // A quarter of the window's height is an eighth of a turn, here about (1, -1, 1).
  Desktop::drag({600, 250}, {425, 250});
  EXPECT_TRUE(eventually([] { return Desktop::pixel(400, 450).g == 0; }));
  const double half = std::sqrt(0.5);
  EXPECT_THAT(window.close().at("camera").at("eye").get<std::vector<double>>(),
              Pointwise(DoubleNear(0.02), {1 + 8 * half, -1 - 10 * half, 0.0}));
}

TEST(InspectingAModel, GhostsGridAxesAndViews) {
  const Desktop desktop;
  OpenWindow window({write_scratch(
      "drilled.scad", "color([0, 1, 0]) difference() { cube(10, true); cylinder(r = 2, h = 16, center = true); }")});
  const auto reddish = [] {
    return Desktop::count_pixels([](glm::ivec3 rgb) { return rgb.r > rgb.g + 12 && rgb.r > rgb.b + 6; });
  };
  Desktop::press("F3");
  const int with_axes = reddish();
  Desktop::press("F4");
  EXPECT_GT(with_axes, reddish() + 20);
  Desktop::press("g");
  EXPECT_TRUE(eventually([&] { return reddish() > with_axes + 100; }));
  Desktop::press("g");
  EXPECT_TRUE(eventually([&] { return reddish() < with_axes; }));
  Desktop::press("v");
  EXPECT_TRUE(eventually([&] { return reddish() > with_axes + 3000; }));
  // View, Left.
  Desktop::click(123, 26);
  Desktop::click(150, 140);
  Desktop::press("o");
  const auto camera = window.close().at("camera");
  EXPECT_TRUE(camera.at("orthographic"));
  EXPECT_LT(camera.at("eye")[0], -5);
  EXPECT_NEAR(camera.at("eye")[1], 0, 0.1);
}

}  // namespace
}  // namespace kerf::test
