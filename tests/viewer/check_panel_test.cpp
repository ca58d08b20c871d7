// The check, in the real window.
#include "support/open_window.hpp"

namespace kerf::test {
namespace {

TEST(CheckInTheWindow, ClashIsListedAClickFliesThereAndItGoesWhenTheFileIsMended) {
  const auto model = [](int offset) {
    return write_scratch("fit.scad", "color([0, 1, 0]) cube(20);\ncolor([0, 1, 0]) translate([" +
                                         std::to_string(offset) + ", 4, 4]) cube(12);\n");
  };
  const auto clash_red = [] {
    return Desktop::count_pixels([](glm::ivec3 rgb) { return rgb.r > 170 && rgb.g < 90 && rgb.b < 90; });
  };
  const Desktop desktop;
  OpenWindow window({model(16)});
  // The X axis is red too.
  EXPECT_LT(clash_red(), 100);
  Desktop::press("F8");
  ASSERT_TRUE(eventually([&] { return clash_red() > 150; }));
  Desktop::settle();
  // The cut there shows the overlap.
  Desktop::click(780, 305);
  EXPECT_TRUE(eventually([&] { return clash_red() > 3000; }));
  model(20);
  EXPECT_TRUE(eventually([&] { return clash_red() < 100; }));
  const double target_x = window.close().at("camera").at("target").at(0);
  EXPECT_NEAR(target_x, 18, 2);
}

}  // namespace
}  // namespace kerf::test
