// The control panel's fields, in the real window.
#include "base/files.hpp"
#include "support/open_window.hpp"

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

TEST(PanelOfAModel, TakesATickAChoiceAndAText) {
  const Desktop desktop;
  OpenWindow window({write_scratch("sign.scad", R"(
      lid = false;
      size = 2; // [2:Small, 5:Large]
      label = "a";
      color(lid && size == 5 && label == "it's \"b\"" ? [0, 0, 1] : [0, 1, 0]) cube(9);)")});
  Desktop::click(719, panel_row(6));
  pick(7, 1);
  Desktop::click(780, panel_row(8));
  Desktop::press("ctrl+a");
  Desktop::enter("it's \"b\"");
  EXPECT_TRUE(eventually([] { return Desktop::pixel(500, 400).b > Desktop::pixel(500, 400).g + 50; }));
  // Discard the changes.
  Desktop::press("ctrl+q");
  Desktop::click(500, 365);
  window.await_end();
}

}  // namespace
}  // namespace kerf::test
