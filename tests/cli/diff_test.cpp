// `kerf diff` against closed forms.
#include <nlohmann/json.hpp>

#include "io/image/images.hpp"
#include "support/scratch.hpp"

namespace kerf::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;

nlohmann::json diff_of(const std::string& old, const std::string& now, const Words& more = {}) {
  Words words{"diff", write_scratch("old.scad", old), write_scratch("new.scad", now), "--json"};
  words.insert(words.end(), more.begin(), more.end());
  const auto finished = run_kerf(words);
  EXPECT_EQ(finished.status, 0) << finished.err;
  return nlohmann::json::parse(finished.out);
}

std::vector<double> region_volumes(const nlohmann::json& change) {
  std::vector<double> volumes;
  for (const auto& region : change.at("regions")) volumes.push_back(region.at("volume"));
  return volumes;
}

TEST(Diff, MovedPocketIsAddedAndRemoved) {
  const auto json = diff_of("difference() { cube(10); translate([1, 1, 8]) cube(3); }",
                            "difference() { cube(10); translate([2, 1, 8]) cube(3); } translate([10, 0, 0]) cube(2);");
  EXPECT_THAT(region_volumes(json.at("added")), ElementsAre(DoubleNear(8, 1e-4), DoubleNear(6, 1e-4)));
  EXPECT_NEAR(json.at("added").at("volume").get<double>(), 14, 1e-4);
  EXPECT_THAT(json.at("removed").at("regions").at(0).at("at").get<std::vector<double>>(),
              testing::Pointwise(DoubleNear(1e-4), {4.5, 2.5, 9.0}));
}

TEST(Diff, WhatIsThinnerThanTheToleranceIsNoChange) {
  const std::string grown = "cube([10, 10, 10.004]);";
  EXPECT_THAT(region_volumes(diff_of("cube(10);", grown).at("added")), ElementsAre());
  EXPECT_THAT(region_volumes(diff_of("cube(10);", grown, {"--tolerance", "0.003"}).at("added")),
              ElementsAre(DoubleNear(0.4, 1e-3)));
  // A skin does not hide a small change that it touches.
  EXPECT_THAT(region_volumes(diff_of("cube(10);", grown + "translate([5, 5, 10]) cube(0.1);").at("added")),
              testing::SizeIs(1));
}

TEST(Diff, NestedShellsKeepTheirOwnCavities) {
  const std::string shell = "module shell(a, b) difference() { cube(a, true); cube(b, true); }";
  EXPECT_THAT(region_volumes(diff_of(shell + "shell(8, 4); cube(2, true);", "cube(10, true);").at("added")),
              ElementsAre(DoubleNear(1000 - 512, 1e-3), DoubleNear(64 - 8, 1e-3)));
}

TEST(Diff, PictureIsGreenWhereAddedAndRedWhereRemoved) {
  const auto file = scratch() / "diff.png";
  diff_of("cube(10); translate([-10, 0, 0]) cube(10);", "cube([20, 10, 10]);",
          {"-o", file, "--size", "48x32", "--camera", "5,-60,5,5,0,5", "--spp", "1"});
  const auto picture = read_image(file);
  const auto left = picture.texels.at(16 * 48 + 16);
  const auto right = picture.texels.at(16 * 48 + 32);
  EXPECT_GT(left.r, 3 * left.g);
  EXPECT_GT(right.g, 3 * right.r);
}

}  // namespace
}  // namespace kerf::test
