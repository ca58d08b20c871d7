// Hits against closed forms.
#include <fmt/core.h>

#include <cmath>

#include "compile/compiled_scene.hpp"
#include "support/scratch.hpp"
#include "support/shapes.hpp"

namespace kerf::test {
namespace {

void expect_hits(const std::string& objects, const std::vector<Shot>& shots, double time = 0, double tolerance = 2e-5) {
  expect_shots(*scene_of(objects), shots, tolerance, time);
}

TEST(Solids, BoxSphereAndPlane) {
  expect_hits(R"({"type": "box", "size": [2, 4, 6]})",
              {{{5, 0, 0}, -kX, 4}, {{0, -5, 0}, kY, 3}, {{0, 0, 0}, kZ, 3}, {{1.01, 0, 9}, -kZ, kMiss}});
  expect_hits(R"({"type": "sphere", "radius": 5})", {{{3, 0, 9}, -kZ, 5}, {{0, 4, 0}, kX, 3}, {{0, 0, 6}, kZ, kMiss}});
  expect_hits(R"({"type": "plane"})",
              {{{7e5, 0, 3}, {0, 4, -3}, 5}, {{0, 0, -2}, kZ, 2}, {{0, 0, 1}, kX, kMiss}, {{0, 0, -1}, -kZ, kMiss}});
}

TEST(Solids, BoxInGroupsOfAnySize) {
  const auto box = scene_of(R"({"type": "box", "size": [2, 4, 6]})");
  const std::vector rays(40, ray({5, 0, 0}, -kX));
  for (const int size : {1, 3, 12}) {
    EXPECT_THAT(cast(*box, rays, {.device = {.local_size = {{size}}}}).distances,
                testing::Each(testing::FloatNear(4, 2e-5)))
        << size;
  }
}

TEST(Solids, CylinderAndCone) {
  expect_hits(R"({"type": "cylinder", "radius": 5, "height": 2})",
              {{{3, 9, 0}, -kY, 5}, {{4, 0, 5}, -kZ, 4}, {{4, 4, 5}, -kZ, kMiss}, {{0, 0, 0}, kX, 5}});
  expect_hits(R"({"type": "cone", "radius": 2, "top_radius": 0, "height": 2})",
              {{{5, 0, 0}, -kX, 4},
               {{1.5, 0, 3}, -kZ, 3.5},
               {{5, 0, 1.5}, -kX, kMiss},
               {{-2, 0, 2}, {1, 0, -1}, 1.5 * std::sqrt(2)}});  // Parallel to the far side.
}

TEST(Solids, Torus) {
  expect_hits(R"({"type": "torus", "radius": 2, "tube_radius": 0.5})", {{{9, 0, 0}, -kX, 6.5},
                                                                        {{0, 0, 0}, kY, 1.5},
                                                                        {{0, 0, 5}, -kZ, kMiss},
                                                                        {{2.3, 0, 5}, -kZ, 4.6},
                                                                        {{2, 0, 0}, kY, 1.5},
                                                                        {{-9, 0, 0.3}, kX, 6.6}});
}

TEST(Solids, ScaleComesBeforeRotationAboutXThenZThenTranslation) {
  expect_hits(R"({"type": "box", "size": 2, "scale": [1, 2, 3], "rotate": [90, 0, 90], "translate": [10, 0, 0]})",
              {{{10, 0, 0}, kX, 3}, {{10, 0, 0}, kY, 1}, {{10, 0, 0}, kZ, 2}});
  expect_hits(R"({"type": "box", "size": 2, "matrix": [[1, 0, 1, 5], [0, -1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]})",
              {{{0, 0, 0.5}, kX, 4.5}});
}

TEST(Solids, RaysKeepToTheirRange) {
  std::vector rays(3, ray({0, 0, 5}, -kZ));
  rays[0].tmin = 4.5F;
  rays[1].tmax = 3.9F;
  rays[2].tmin = 6.5F;
  EXPECT_THAT(distances(*scene_of(R"({"type": "sphere", "radius": 1})"), rays), testing::ElementsAre(6, kMiss, kMiss));
}

TEST(Solids, OnlyAUnionRemovesInnerFaces) {
  const std::string boxes = R"({"type": "box", "size": 2}, {"type": "box", "size": 2, "translate": [2, 0, 0]})";
  expect_hits(boxes, {{{0, 0, 0}, kX, 1}});
  expect_hits(R"({"type": "union", "children": [)" + boxes + "]}", {{{0, 0, 0}, kX, 3}, {{1, 0, 5}, -kZ, 4}});
}

TEST(Solids, FlushCutterLeavesNoSkinAndAThinWallStaysAtEverySize) {
  for (const double s : {0.001, 1.0, 1e5}) {
    SCOPED_TRACE(s);
    const auto plate = fmt::format(R"({{"type": "difference", "children": [
        {{"type": "box", "size": [{0}, {0}, {1}]}},
        {{"type": "cylinder", "radius": {1}, "height": {1}, "rotate": [180, 0, 33]}},
        {{"type": "box", "size": {1}, "translate": [{2}, 0, {3}]}}]}})",
                                   s, 0.1 * s, 0.3 * s, 1e-4 * s);
    expect_hits(plate,
                {{{0, 0, s}, -kZ, kMiss},
                 {{0.3 * s, 0, s}, -kZ, 1.0499 * s},
                 {{-0.1 * s, 0, 0.0501 * s}, {1, 0, -1e-3}, 0.2 * s}},  // Grazes in through the opening.
                0, 2e-6 * s);
  }
}

TEST(Solids, SmallPartFarFromTheOriginKeepsItsPocket) {
  expect_hits(R"({"type": "difference", "translate": [65536, -32768, 0], "children": [
      {"type": "box", "size": 2}, {"type": "box", "size": 1, "translate": [0, 0, 0.5]}]})",
              {{{65536, -32768, 5}, -kZ, 5}, {{65536, -32768, 0.5}, kX, 0.5}});
}

TEST(Solids, EmptyBooleansAreEmpty) {
  expect_hits(R"({"type": "union", "children": []}, {"type": "intersection", "children": []},
                 {"type": "difference", "children": [{"type": "sphere", "radius": 1}, {"type": "sphere", "radius": 1}]})",
              {{{0, 0, 5}, -kZ, kMiss}});
}

TEST(Solids, CutterOrbitsThroughItsSolid) {
  const std::string bitten = R"({"type": "difference", "children": [{"type": "box", "size": 2},
      {"type": "sphere", "radius": 0.5, "translate": [1, 0, 0], "spin": {"axis": [0, 0, 2], "degrees_per_second": 30}}]})";
  expect_hits(bitten, {{{5, 0, 0}, -kX, 4.5}, {{0, 5, 0}, -kY, 4}}, 0);
  expect_hits(bitten, {{{5, 0, 0}, -kX, 4}, {{0, 5, 0}, -kY, 4.5}}, 3);
}

TEST(Solids, NestingMayBeAThousandDeep) {
  // Ball 1000, less (ball 999, less (ball 998, ...)): shells, each 1 thick.
  std::string tree = R"({"type": "sphere", "radius": 1})";
  for (int radius = 2; radius <= 1000; ++radius) {
    tree =
        fmt::format(R"({{"type": "difference", "children": [{{"type": "sphere", "radius": {}}}, {}]}})", radius, tree);
  }
  expect_hits(tree, {{{0, 0, 1010}, -kZ, 10}, {{0, 500.25, 0}, kY, 0.75}, {{-3.5, 0, 0}, kX, 0.5}}, 0, 1e-3);
}

TEST(Solids, PlateWithTenThousandHoles) {
  std::string plate = R"({"type": "difference", "children": [{"type": "box", "size": [200, 200, 2]})";
  std::vector<Shot> shots;
  for (int x = -99; x < 100; x += 2) {
    for (int y = -99; y < 100; y += 2) {
      plate += fmt::format(R"(, {{"type": "cylinder", "radius": 0.75, "height": 2, "translate": [{}, {}, 0]}})", x, y);
      shots.insert(shots.end(), {{{x, y, 5}, -kZ, kMiss}, {{x, y, 0}, {1, 1, 0}, 0.75}, {{x + 0.8, y, 5}, -kZ, 4}});
    }
  }
  expect_hits(plate + "]}", shots);
}

TEST(Solids, ConcentricRingsTakeMemoryInProportionToTheirNumber) {
  const auto rings = [](int count) {
    std::string children = R"({"type": "cylinder", "radius": 0.1, "height": 1})";
    for (int i = 1; i <= count; ++i) {
      children +=
          fmt::format(R"(, {{"type": "difference", "children": [{{"type": "cylinder", "radius": {}, "height": 1}},
          {{"type": "cylinder", "radius": {}, "height": 2}}]}})",
                      i, i - 0.5);
    }
    return scene_of(R"({"type": "union", "children": [)" + children + "]}");
  };
  const auto many = rings(1000);
  EXPECT_LT(compile_scene(*many).steps.size(), 2.5 * compile_scene(*rings(500)).steps.size());
  expect_shots(*many, {{{700.7, 0, 5}, -kZ, 4.5}, {{0, 700.3, 5}, -kZ, kMiss}, {{300.15, 400.2, 0}, {3, 4, 0}, 0.25}},
               1e-3);
}

}  // namespace
}  // namespace kerf::test
