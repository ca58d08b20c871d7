// Thin walls, overhangs and islands, against shapes whose widths and areas are known.
#include <fmt/core.h>

#include <numbers>

#include "kerf/check.hpp"
#include "support/scratch.hpp"
#include "support/shapes.hpp"

namespace kerf::test {
namespace {

using testing::IsEmpty;
using testing::SizeIs;

CheckReport print_check(const std::string& text, const CheckOptions& options = {}) {
  return check(*load_scene(write_scratch("model.scad", "union() {\n" + text + "\n}")), options);
}

/// A profile in X and Z, from y = 0 to 20.
std::string profile(const std::string& points) {
  return fmt::format("translate([0, 20, 0]) rotate([90, 0, 0]) linear_extrude(20) polygon({});", points);
}

TEST(Walls, PinIsAsThickAsItIsWideWithAnyNumberOfSides) {
  Dice dice(3);
  for (int sides = 3; sides < 20; ++sides) {
    const auto report = print_check(
        fmt::format("rotate([{}, {}, {}]) {{ cube(9); translate([4, 4, 9]) cylinder(d = 0.5, h = 6, $fn = {}); }}",
                    dice.below(360), dice.below(360), dice.below(360), sides));
    const double apothem = 0.25 * std::cos(std::numbers::pi / sides);
    const double width = apothem + (sides % 2 == 0 ? apothem : 0.25);
    ASSERT_THAT(report.walls.regions, SizeIs(1)) << sides;
    EXPECT_NEAR(report.walls.regions[0].thinnest, width, 0.03 * width) << sides;
    EXPECT_NEAR(report.walls.regions[0].area, 3 * sides * std::sin(std::numbers::pi / sides), 0.5) << sides;
  }
}

TEST(Walls, HingesNecksAndPitsAreFound) {
  for (const auto& [model, width] : std::vector<std::pair<std::string, double>>{
           {profile("[[0, 0], [20, 0], [20, 3], [13, 3], [10, 0.3], [7, 3], [0, 3]]"), 0.3},
           {profile("[[0, 0], [9, 0], [10, 1.4], [11, 0], [20, 0], [20, 3], [11, 3], [10, 1.6], [9, 3], [0, 3]]"), 0.2},
           {"difference() { cube([20, 20, 3]); translate([10, -1, 2.25]) rotate([-90, 0, 0]) cylinder(r = 2, h = 30, "
            "$fn = 64); }",
            0.25},
           {"difference() { cube([20, 20, 3]); translate([10, 10, 0.4]) cylinder(r1 = 0, r2 = 4, h = 4); }", 0.4},
           {"cube(5); translate([4.99, 4.99, 4.99]) cube(5);", 0.01 * std::sqrt(2)},
           {"cylinder(r1 = 4, r2 = 0.25, h = 4, $fn = 32); translate([0, 0, 4]) cylinder(r1 = 0.25, r2 = 4, h = 4, $fn "
            "= 32);",
            0.4976}}) {
    const auto report = print_check(model);
    ASSERT_THAT(report.walls.regions, SizeIs(1)) << model;
    EXPECT_NEAR(report.walls.thinnest.value().value, width, 0.03 * width) << model;
  }
}

TEST(Walls, TipsAndBurrsAreNotThin) {
  for (const int degrees : {5, 10, 14, 20, 29, 45, 70}) {
    for (const auto& tip : {profile(fmt::format("[[0, 0], [30, 0], [30, 30 * tan({})]]", degrees)),
                            fmt::format("cylinder(r1 = 30 * tan({} / 2), r2 = 0, h = 30, $fn = 24);", degrees),
                            fmt::format("cylinder(r1 = 30 * tan({} / 2), r2 = 0, h = 30, $fn = 5);", degrees)})
      EXPECT_THAT(print_check(tip).walls.regions, IsEmpty()) << tip;
  }
  for (const char* model :
       {"cube(20); translate([5, 0, 0]) cube([0.3, 20, 20.001]);",
        "difference() { cube(20); translate([0.001, -1, 19.99]) cube(30); }",
        "difference() { cube(20); translate([10, 10, -1]) cylinder(r = 13, h = 30, $fn = 64); } cube([20, 20, 2]);"})
    EXPECT_THAT(print_check(model).walls.regions, IsEmpty()) << model;
}

TEST(Walls, BladeIsThinUpToWhereItReachesTheLimit) {
  EXPECT_NEAR(print_check(profile("[[0, 0], [20, 0], [20, 1.2]]")).walls.area.value, 2 * 20 * 0.792 / 0.06, 2);
}

TEST(Walls, RegionsComeByAreaWithTheirLines) {
  const auto report = print_check(R"(cube([40, 20, 5]);
      translate([5, 0, 5]) cube([0.01, 2, 1]);
      translate([15, 0, 5]) cube([0.6, 20, 10]);
      translate([25, 0, 5]) cube([0.8, 20, 10]);)");
  const auto& regions = report.walls.regions;
  ASSERT_THAT(regions, SizeIs(2));
  EXPECT_NEAR(regions[0].area, 400, 1e-3);
  EXPECT_NEAR(regions[0].thinnest, 0.6, 1e-5);
  EXPECT_EQ(regions[0].source.line, 4);
  EXPECT_NEAR(regions[1].area, 4, 1e-3);
  EXPECT_EQ(regions[1].source.line, 3);
}

TEST(Overhangs, BridgePassesUpToItsLengthInAnyDirectionAndACantileverNever) {
  const auto gate = [](double span, int turn) {
    return fmt::format("rotate({}) difference() {{ cube([30, 14, 9]); translate([5, -1, -1]) cube([{}, 20, 6]); }}",
                       turn, span);
  };
  for (const int turn : {0, 7, 52}) {
    EXPECT_THAT(print_check(gate(10, turn)).overhangs, IsEmpty()) << turn;
    EXPECT_NEAR(print_check(gate(10.5, turn)).overhang_area.value, 147, 1e-3) << turn;
  }
  EXPECT_THAT(print_check(gate(20, 0), {.bridge = 20}).overhangs, IsEmpty());
  EXPECT_THAT(print_check(gate(3, 0), {.bridge = 0}).overhangs, SizeIs(1));
  const auto shelf = print_check("cube(9);\ntranslate([9, 0, 6]) cube([2, 9, 3]);");
  ASSERT_THAT(shelf.overhangs, SizeIs(1));
  EXPECT_NEAR(shelf.overhangs[0].area, 18, 1e-6);
  EXPECT_EQ(shelf.overhangs[0].source.line, 3);
  EXPECT_THAT(shelf.islands, IsEmpty());
  // A roof that goes on beyond its walls.
  const auto porch = print_check(gate(8, 0) + "translate([5, 14, 5]) cube([8, 5, 4]);");
  EXPECT_NEAR(porch.overhang_area.value, 40, 1);
}

TEST(Overhangs, CounterboreAndStepsOfAHairPass) {
  for (const char* model :
       {"difference() { cube(20); translate([10, 10, -1]) { cylinder(d = 6, h = 4, $fn = 32); cylinder(d = 3, h = 30, "
        "$fn = 32); } }",
        "cube(20); translate([20, 0, 0.01]) cube(20);", "cube(20); translate([0.01, 0, 20]) cube(20);"}) {
    const auto report = print_check(model);
    EXPECT_THAT(report.overhangs, IsEmpty()) << model;
    EXPECT_THAT(report.islands, IsEmpty()) << model;
  }
}

TEST(Overhangs, TeardropPassesAndALedgeJoinsNoRegions) {
  EXPECT_THAT(
      print_check(R"(difference() { cube([20, 30, 20]); translate([10, 31, 10]) rotate([90, 0, 0]) linear_extrude(32) {
      circle(d = 8, $fn = 16); polygon([[-2.1, 3.4], [-1.2, 4.3], [1.2, 4.3], [2.1, 3.4]]); } })")
          .overhangs,
      IsEmpty());
  const auto report = print_check(R"(cube([40, 9, 9]); translate([0, -0.01, 5]) cube([40, 1, 4]);
      for (x = [0, 38]) translate([x, -2, 5]) cube([2, 3, 4]);)");
  ASSERT_THAT(report.overhangs, SizeIs(2));
  for (const auto& region : report.overhangs) {
    EXPECT_NEAR(region.area, 4, 0.05);
    EXPECT_NEAR(std::abs(region.at[0] - 20), 19, 1);
  }
}

TEST(Overhangs, WhatHangsFromAboveStartsInTheAirAndAPitDoesNot) {
  const auto report = print_check(R"(difference() { cube(20); translate([6, 2, 4]) cube([8, 16, 12]); }
      translate([10, 10, 9]) cylinder(r1 = 0, r2 = 2, h = 7);
      translate([30, 0, 0]) cube(3);)");
  ASSERT_THAT(report.islands, SizeIs(1));
  EXPECT_THAT(report.islands[0].at, testing::Pointwise(testing::DoubleNear(0.02), {10, 10, 9}));
  EXPECT_EQ(report.islands[0].source.line, 3);
}

}  // namespace
}  // namespace kerf::test
