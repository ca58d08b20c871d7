// A modeler's tools, in the real window and with the mouse.
#include "kerf/check.hpp"
#include "support/open_window.hpp"
#include "util/files.hpp"

namespace kerf::test {
namespace {

using testing::DoubleNear;
using testing::Pointwise;

// A model's picture lies between the columns and the bars.
constexpr glm::ivec2 kPictureSize{412, 635};
constexpr glm::ivec2 kMiddle{491, 353};
constexpr glm::ivec2 kViewCube{637, 90};

int strong_red() {
  return Desktop::count_pixels([](glm::ivec3 rgb) { return rgb.r > 140 && rgb.g < 90 && rgb.b < 110; });
}

std::vector<double> numbers(const nlohmann::json& list) { return list.get<std::vector<double>>(); }

/// It is 40 x 20, with holes of 6 and 4 that are 20 apart. From above, it fills 92% of the picture's width.
std::vector<std::string> plate_from_above() {
  return {write_scratch("plate.scad", R"($fn = 48; color([0, 1, 0]) difference() { cube([40, 20, 4], center = true);
              translate([-10, 0, 0]) cylinder(d = 6, h = 9, center = true); translate([10, 0, 0]) cylinder(d = 4, h = 9, center = true); })"),
          "--view", "top", "--orthographic"};
}

void click_on_plate(double x, double y) {
  const double scale = 0.92 * kPictureSize.x / 40;
  Desktop::click(kMiddle.x + static_cast<int>(scale * x), kMiddle.y - static_cast<int>(scale * y));
}

TEST(Modeling, ClashIsListedAClickFliesThereAndItGoesWhenTheFileIsMended) {
  const auto model = [](int offset) {
    return write_scratch("fit.scad", "color([0, 1, 0]) cube(20);\ncolor([0, 1, 0]) translate([" +
                                         std::to_string(offset) + ", 4, 4]) cube(12);\n");
  };
  const Desktop desktop;
  OpenWindow window({model(16)});
  // The X axis is red too.
  EXPECT_LT(strong_red(), 150);
  click(Tool::check);
  ASSERT_TRUE(eventually([&] { return strong_red() > 250; }));
  Desktop::settle();
  // The cut there shows the overlap.
  Desktop::click(100, 211);
  EXPECT_TRUE(eventually([&] { return strong_red() > 3000; }));
  model(20);
  EXPECT_TRUE(eventually([&] { return strong_red() < 150; }));
  EXPECT_THAT(numbers(window.close().at("camera").at("target")), Pointwise(DoubleNear(1e-6), {18, 10, 10}));
}

TEST(Modeling, ThinWallIsListedAndAClickMapsIt) {
  const Desktop desktop;
  OpenWindow window({write_scratch(
      "fin.scad", "color([0, 1, 0]) union() { cube([20, 20, 5]); translate([9, 0, 0]) cube([0.5, 20, 15]); }")});
  click(Tool::check);
  ASSERT_TRUE(eventually(complains));
  Desktop::settle();
  Desktop::click(100, 211);
  EXPECT_TRUE(eventually([&] { return strong_red() > 3000; }));
  EXPECT_NEAR(window.close().at("camera").at("target").at(0), 9.25, 0.26);
}

TEST(Modeling, PartsAreChosenFromAList) {
  const Desktop desktop;
  OpenWindow window({write_scratch(
      "two.scad",
      "module a() cube(20); module b() translate([9, 0, 0]) cube(20); color([0, 1, 0]) union() { a(); b(); }")});
  click(Tool::check);
  Desktop::settle();
  Desktop::click(100, 82);
  for (const int y : {132, 158}) Desktop::click(35, y);
  EXPECT_TRUE(eventually([&] { return strong_red() > 250; }));
  window.close();
}

TEST(Modeling, TwoHolesGiveTheirDiametersAndTheDistanceOfTheirCenters) {
  const Desktop desktop;
  OpenWindow window(plate_from_above());
  click(Tool::measure);
  // Beside one rim, and within the other.
  click_on_plate(-10, 3.3);
  EXPECT_TRUE(eventually(highlighted));
  click_on_plate(11.7, 0);
  const auto summary = window.close();
  EXPECT_THAT(numbers(summary.at("diameters")), Pointwise(DoubleNear(1e-9), {6, 4}));
  EXPECT_THAT(numbers(summary.at("measured")), Pointwise(DoubleNear(1e-6), {20, 0, 0}));
}

TEST(Modeling, ViewCubeTurnsTheViewAndARightDragPans) {
  const Desktop desktop;
  OpenWindow window(plate_from_above());
  // An empty part of a column is no part of the picture.
  Desktop::drag({850, 600}, {750, 550});
  // The lower edge of the top face leads halfway to the front.
  Desktop::click(kViewCube.x, kViewCube.y + 21);
  Desktop::act("mousemove 490 560 sleep 0.3 mousedown 3 sleep 0.3 mousemove_relative 50 0 sleep 0.3 mouseup 3");
  const auto camera = window.close().at("camera");
  const auto eye = numbers(camera.at("eye"));
  EXPECT_NEAR(camera.at("target").at(0), -50 * 40 / (0.92 * kPictureSize.x), 0.01);
  EXPECT_NEAR(camera.at("target").at(0), eye[0], 1e-6);
  EXPECT_NEAR(eye[1], -eye[2], 1e-6);
}

TEST(Modeling, ColumnIsResizedAndTheModelStaysInView) {
  const Desktop desktop;
  const auto width_after = [](const std::function<void()>& gestures) {
    OpenWindow window(plate_from_above());
    gestures();
    const int width = window.close().at("size").at(0);
    return width;
  };
  const int narrowed = width_after([] {
    Desktop::drag({694, 500}, {604, 500});
    const auto is_plate = [](int x) { return Desktop::pixel(x, 330).g > Desktop::pixel(x, 330).b + 50; };
    EXPECT_TRUE(eventually([&] { return is_plate(585) && !is_plate(601); }));
  });
  EXPECT_NEAR(narrowed, kPictureSize.x - 90, 1);
  EXPECT_EQ(width_after([] {}), narrowed);
}

TEST(Modeling, EchoWaitsBehindItsBadgeAndAnErrorOpensTheConsole) {
  const Desktop desktop;
  const std::string model = "color([0, 1, 0]) cube(9); echo(\"hello\");";
  OpenWindow window({write_scratch("m.scad", model)});
  const auto is_open = [] { return Desktop::pixel(680, 600).b < 50; };
  EXPECT_FALSE(is_open() || complains());
  write_scratch("m.scad", "cube(;");
  EXPECT_TRUE(eventually([&] { return is_open() && strong_red() > 250; }));
  write_scratch("m.scad", model);
  EXPECT_TRUE(eventually([&] { return !is_open(); }));
  Desktop::click(940, 686);
  EXPECT_TRUE(eventually(is_open));
  // The timings open from their line.
  Desktop::click(80, 686);
  EXPECT_TRUE(eventually(
      [] { return Desktop::count_pixels([](glm::ivec3 rgb) { return rgb == glm::ivec3(245, 158, 61); }) > 50; }));
  window.close();
}

TEST(Modeling, ComparisonShowsWhatASaveHasRemoved) {
  const Desktop desktop;
  OpenWindow window({write_scratch("m.scad", "color([0, 1, 0]) cube(9);")});
  click(Tool::compare);
  Desktop::settle();
  EXPECT_LT(strong_red(), 150);
  write_scratch("m.scad", "color([0, 1, 0]) cube([9, 9, 5]);");
  EXPECT_TRUE(eventually([] { return strong_red() > 10'000; }));
  click(Tool::compare);
  EXPECT_TRUE(eventually([] { return strong_red() < 150; }));
  window.close();
}

TEST(Modeling, FormatIsChosenInTheDialog) {
  const Desktop desktop;
  OpenWindow window(
      {write_scratch("sign.scad", "color([0, 1, 0]) cube(9); color([0, 0, 1]) translate([0, 0, 9]) cube(2);")});
  click(Tool::save);
  Desktop::click(350, 475);
  Desktop::click(350, 287);
  Desktop::click(746, 475);
  ASSERT_TRUE(eventually([] { return std::filesystem::exists(scratch() / "sign.3mf"); }, std::chrono::seconds(20)));
  window.close();
  const auto report = check(*load_scene(scratch() / "sign.3mf"));
  EXPECT_NEAR(report.volume.value, 737, 1e-3);
}

}  // namespace
}  // namespace kerf::test
