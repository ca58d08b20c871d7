// Reading `.csg` files, which needs no OpenSCAD: their shapes against closed forms, and their faults.
#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "compile/compiled_scene.hpp"
#include "compile/defaults.hpp"
#include "scene/limits.hpp"
#include "support/pictures.hpp"
#include "support/scratch.hpp"
#include "support/shapes.hpp"

namespace kerf::test {
namespace {

using std::numbers::pi;
using std::numbers::sqrt2;
using std::numbers::sqrt3;
using testing::ElementsAre;
using testing::HasSubstr;

std::shared_ptr<const Scene> tree_of(const std::string& text, const LoadOptions& options = {}) {
  return load_scene(write_scratch("part.csg", text), options);
}

void expect_tree_hits(const std::string& text, const std::vector<Shot>& shots, const LoadOptions& options = {},
                      double tolerance = 1e-4) {
  expect_shots(*tree_of(text, options), shots, tolerance);
}

std::string moved(const glm::dvec3& by, const std::string& node) {
  return fmt::format("multmatrix([[1, 0, 0, {:g}], [0, 1, 0, {:g}], [0, 0, 1, {:g}], [0, 0, 0, 1]]) {{\n{}}}\n", by.x,
                     by.y, by.z, node);
}

std::string cube(const glm::dvec3& size) {
  return fmt::format("cube(size = [{:g}, {:g}, {:g}], center = false);\n", size.x, size.y, size.z);
}

std::string cylinder(int sides, double radius) {
  return fmt::format("cylinder($fn = {0}, $fa = 12, $fs = 2, h = 2, r1 = {1}, r2 = {1}, center = true);\n", sides,
                     radius);
}

glm::dvec3 at_angle(double angle) { return {std::cos(angle), std::sin(angle), 0}; }

TEST(CsgFile, OfADevelopmentSnapshotHasOneScaleAndAStart) {
  expect_shots(*load_scene(KERF_SOURCE_DIR "/tests/scenes/snapshot.csg"),
               {{{1.5, 1.5, 20}, -kZ, 10}, {{-3, 24, 20}, -kZ, 18}, {{3, 24, 20}, -kZ, kMiss}}, 1e-4);
  // A triangle with a corner at `start`, whether kerf revolves it or an OpenSCAD that may not know that argument.
  const std::string triangle =
      "rotate_extrude(angle = 360, start = 90, $fn = 3) { square(size = [2, 2], center = false); }";
  for (const auto& text : {triangle, "hull() { " + triangle + " }"})
    expect_tree_hits(text, {{{0, -9, 1}, kY, 8}, {{0, 0, 1}, kY, 2}}, {}, 1e-3);
}

TEST(CsgFile, CylindersHaveCornersOnTheCircleAndFlatsInsideIt) {
  for (const int sides : {3, 6, 7, 200}) {
    std::vector<Shot> shots;
    for (int i = 0; i < sides; ++i) {
      shots.push_back({{0, 0, 0}, at_angle(2 * pi * i / sides), 10});
      const auto flat = at_angle(2 * pi * (i + 0.5) / sides);
      shots.push_back({20.0 * flat, -flat, 20 - 10 * std::cos(pi / sides)});
    }
    expect_tree_hits(cylinder(sides, 10), shots);
  }
}

TEST(CsgFile, SidesFollowTheAngleAndSizeSettings) {
  // Radius 1 gets the least, 5; radius 4 gets a side every 2 units, 13; radius 50 one every 12 degrees, 30.
  for (const auto& [radius, sides] : {std::pair{1, 5}, {4, 13}, {50, 30}}) {
    expect_tree_hits(cylinder(0, radius), {{{0, 0, 0}, at_angle(pi / sides), radius * std::cos(pi / sides)}});
  }
}

TEST(CsgFile, SphereHasRingsAndFlatCaps) {
  // Six sides make three rings, at 30, 90 and 150 degrees from the pole.
  expect_tree_hits("sphere($fn = 6, $fa = 12, $fs = 2, r = 2);",
                   {{{0, 0, 0}, kZ, sqrt3}, {{0, 0, 0}, kX, 2}, {{0, 0, 0}, kY, sqrt3}, {{5, 0, sqrt3 / 2}, -kX, 3.5}});
}

TEST(CsgFile, SmoothRoundsAllButDeliberatePolygons) {
  const LoadOptions smooth{.smooth = true};
  expect_tree_hits(cylinder(20, 10), {{{0, 0, 0}, at_angle(pi / 20), 10}}, smooth);
  expect_tree_hits("sphere($fn = 0, $fa = 12, $fs = 2, r = 2);", {{{0, 0, 0}, {1, 2, 3}, 2}}, smooth);
  expect_tree_hits(cylinder(6, 2), {{{0, 0, 0}, kY, sqrt3}}, smooth);
  expect_tree_hits(
      "rotate_extrude(angle = 360, $fn = 0, $fa = 12, $fs = 2) {" + moved({3, 0, 0}, "circle(r = 1);") + "}",
      {{3.0 * at_angle(1), at_angle(1) + kZ, 1}}, smooth);
}

TEST(CsgFile, ExtrusionsOfPolygonsWithHoles) {
  const std::string frame =
      "polygon(points = [[1, 0], [5, 0], [1, 4], [2, 1], [3, 1], [2, 2]], paths = [[0, 1, 2], [3, 4, 5]]);";
  expect_tree_hits("linear_extrude(height = 3, center = false, scale = [1, 1]) {" + frame + "}",
                   {{{1.5, 0.5, 9}, -kZ, 6}, {{2.2, 1.2, 9}, -kZ, kMiss}, {{2, 1.5, 1}, {1, 1, 0}, 0.25 * sqrt2}});
  // A quarter turn in one facet is a prism across the diagonal.
  expect_tree_hits("rotate_extrude(angle = 90, $fn = 4) {" + frame + "}",
                   {{{0, 0, 0.5}, {1, 1, 0}, sqrt2 / 2}, {{1.5, -2, 0.5}, kY, 2}, {{0, 0, 0.5}, {-1, 1, 0}, kMiss}});
}

TEST(CsgFile, PolyhedronCutsLikeAnyOtherSolid) {
  const std::string corner =
      "polyhedron(points = [[0, 0, 0], [3, 0, 0], [0, 3, 0], [0, 0, 3]], "
      "faces = [[0, 1, 2], [0, 3, 1], [0, 2, 3], [1, 3, 2]], convexity = 1);";
  expect_tree_hits("difference() {" + cube({4, 4, 4}) + corner + "}", {{{1, 1, -1}, kZ, 2}, {{3, 3, -1}, kZ, 1}});
}

TEST(CsgFile, ModifiersAndEmptyOperands) {
  expect_tree_hits("difference() { %" + cube({9, 9, 9}) + cube({2, 2, 2}) + "#" + cube({1, 1, 3}) + "}",
                   {{{1.5, 1.5, 20}, -kZ, 18}, {{0.5, 0.5, 20}, -kZ, kMiss}});
  for (const std::string operation : {"intersection", "difference"}) {
    const auto scene = tree_of(operation + "() { group(); " + cube({1, 1, 1}) + "}");
    expect_shots(*scene, {{{0.5, 0.5, 5}, -kZ, kMiss}}, 0);
  }
}

TEST(CsgFile, FacesThatDifferInTheSixthDigitAreFlushButARealSkinStays) {
  const auto pocket = [](double floor, double depth) {
    return "difference() {" + cube({10, 10, 100}) + moved({2, 2, floor}, cube({6, 6, depth})) + "}";
  };
  expect_tree_hits(pocket(33.3333, 66.6666), {{{5, 5, 110}, -kZ, 76.6667}, {{3, 5, 100.01}, {1, 0, -0.01}, 5.00025}});
  expect_tree_hits(pocket(33.3333, 66.66), {{{5, 5, 110}, -kZ, 10}});
}

TEST(CsgFile, ToleranceTakesNoCornerOffForAGrazingRay) {
  // The ray dips 0.001 into the top, which is less than the tolerance, but is inside for 0.1.
  expect_tree_hits(moved({100, 100, 100}, cube({10, 10, 10})) + cube({1, 1, 1}),
                   {{{108.9, 105, 110.01}, {1, 0, -0.01}, 1}}, {}, 0.01);
}

TEST(CsgFile, CornersAreSharperThanTheTolerance) {
  // Six digits leave 0.001 of doubt here. The ray cuts 0.0004 off the corner.
  expect_tree_hits(moved({100, 0, 0}, cube({10, 10, 10})) + cube({1, 1, 1}), {{{108.9996, 5, 11}, {1, 0, -1}, sqrt2}});
}

TEST(CsgFile, FlatModelIsAThinSheet) {
  const auto found = distances(*tree_of("square(size = [30, 40], center = false);"),
                               {ray({1, 1, 5}, -kZ), ray({1, 1, -5}, kZ), ray({31, 1, 5}, -kZ)});
  EXPECT_THAT(10 - found[0] - found[1], testing::AllOf(testing::Gt(0), testing::Lt(0.5)));
  EXPECT_EQ(found[2], kMiss);
}

TEST(CsgFile, ColorsAreSrgbAndAlphaLetsLightThrough) {
  const auto seen_before_white = [](const std::string& color) {
    write_scratch("tile.csg", "color(" + color + ") { color([0, 0, 1, 1]) {" + cube({1, 1, 0.001}) + "}}");
    const auto scene =
        scene_of(R"({"type": "file", "path": "tile.csg"})",
                 needle_camera("[0.5, 0.5, 3]", "[0.5, 0.501, 0]") + R"("environments": {"a": {"color": 1}},)");
    return mean_radiance(render(*scene, {.size = {64, 64}, .samples = 16}));
  };
  // The outer color holds. The glossy coat adds a few percent.
  EXPECT_THAT(seen_before_white("[1, 0.5, 0, 1]"), is_color({1, 0.214 + 0.03, 0.04}, 0.02));
  // Two faces let a quarter through.
  EXPECT_THAT(seen_before_white("[0, 0, 0, 0.5]"), is_color(glm::vec3(0.25 + 0.03), 0.02));
}

TEST(CsgFile, ModelIsFramedByWhatTheBooleansLeave) {
  const auto expect_subject = [](const std::string& text, const Bounds& expected) {
    const auto subject = with_defaults(*tree_of(text), 1).subject;
    EXPECT_LT(max_component(glm::max(glm::abs(subject.low - expected.low), glm::abs(subject.high - expected.high))),
              0.1)
        << text;
  };
  const std::string ball = "sphere($fn = 200, r = 10);";
  expect_subject("difference() {" + ball + moved({-20, -20, -14}, cube({40, 40, 20})) + "}", {{-8, -8, 6}, {8, 8, 10}});
  expect_subject("difference() { cylinder($fn = 32, h = 200, r1 = 10, r2 = 10);" +
                     moved({0, 0, 5}, "cylinder($fn = 32, h = 200, r1 = 11, r2 = 11);") + "}",
                 {{-10, -10, 0}, {10, 10, 5}});
  const auto bar = [](double slope) {
    return fmt::format(
        "multmatrix([[1, 0, 0, 0], [0, 1, 0, 0], [{}, 0, 1, 0], [0, 0, 0, 1]]) {{ cube(size = [200, 2, 2], center = "
        "true); }}",
        slope);
  };
  expect_subject("intersection() {" + bar(1) + bar(-1) + "}", Bounds::centered(glm::dvec3(1)));
  EXPECT_THAT(texts_of(with_defaults(*tree_of("difference() {" + cube({1, 1, 1}) + cube({2, 2, 2}) + "}"), 1).warnings),
              ElementsAre(HasSubstr("leave nothing")));
}

TEST(CsgFile, GroundDoesNotHideTheModelFromBelow) {
  const auto picture = render(*tree_of("color([0, 1, 0, 1]) {" + cube({2, 2, 2}) + "}"),
                              {.size = {9, 9}, .mode = Mode::preview, .viewpoint = Viewpoint{{1, 0, -9}, {1, 1, 0}}});
  EXPECT_GT(radiance_at(picture, 4, 4).g, 5 * radiance_at(picture, 4, 4).r);
}

TEST(CsgFile, WhatIsLeftOutIsNamed) {
  const auto scene =
      tree_of(cube({1, 1, 1}) + "square(size = [1, 1], center = false);\n" + cube({1, 0, 1}) +
              "multmatrix([[1, 0, 0, -nan], [0, 1, 0, inf], [0, 0, 1, 0], [0, 0, 0, 1]]) {" + cube({1, 1, 1}) + "}");
  EXPECT_THAT(warnings(*scene),
              ElementsAre(HasSubstr("part.csg:2:1: square is left out"), HasSubstr("part.csg:3:1: cube is empty"),
                          HasSubstr("part.csg:4:1: multmatrix is left out")));
}

TEST(CsgFile, FaultsHaveLineAndColumn) {
  const std::vector<std::pair<std::string, std::string>> faults{
      {"group() {\n  cylinder(h = 1;\n}", "part.csg:2:17: expected \")\" after the arguments of cylinder"},
      {"group() {\n  cube(size = [1, 1", "part.csg:2:20: expected \"]\" after the items of a list, but the file ends"},
      {"group() {\n", "part.csg:2:1: the file ends before the \"}\" of group"},
      {"\n cueb();", R"(part.csg:2:2: unknown node "cueb"; did you mean "cube"?)"},
      {"cube(size = \"big\");", "part.csg:1:13: expected a list of 3"},
      {"sphere(r = 1e30);", "part.csg:1:1: 1e+30 is past the limit of 1e+15"},
      {"sphere(r = 1, $fn = 1e7);", "part.csg:1:1: $fn = 10000000 is past the limit"},
      {"polygon(points = [[0, 0]], paths = [[0, 4]]);", "part.csg:1:36: polygon has no point 4: it has 1"}};
  for (const auto& fault : faults) EXPECT_THAT(error_of([&] { tree_of(fault.first); }), HasSubstr(fault.second));
}

TEST(CsgFile, MutatedFilesLoadOrNameThePlace) {
  const std::string valid =
      "color([1, 0, 0, 0.5]) { difference() {\n" + cube({4, 4, 4}) + moved({1, 2, 3}, cylinder(9, 1.5)) +
      "%sphere($fn = 12, r = 2); sphere(r = 2.5);\n}}\n"
      "rotate_extrude(angle = 200, $fn = 7) { polygon(points = [[1, 0], [5, 0], [1, 4]], paths = undef); }\n"
      "linear_extrude(height = 2) { intersection() { circle(r = 2); square(size = [3, 1], center = true); } }\n"
      "polyhedron(points = [[0, 0, 0], [3, 0, 0], [0, 3, 0], [0, 0, 3]], faces = [[0, 1, 2], [0, 3, 1], [0, 2, 3], [1, "
      "3, 2]]);";
  const std::vector<std::string> scraps{"",  "{", "}", "[",   "]",   "(",   "\"", ",",
                                        "-", "0", "9", "e-9", "nan", "inf", "/*", "\xFF"};
  Dice dice(3);
  int refused = 0;
  constexpr int kRounds = 3000;
  for (int round = 0; round < kRounds; ++round) {
    auto text = valid;
    for (int edits = dice.below(2); edits >= 0; --edits) {
      text.replace(dice.below(static_cast<int>(text.size())), dice.below(2),
                   scraps[dice.below(static_cast<int>(scraps.size()))]);
    }
    if (round % 10 == 0) text.resize(dice.below(static_cast<int>(text.size())));
    const auto error = error_of([&] { compile_scene(*tree_of(text)); });
    if (error == "no error") continue;
    ++refused;
    EXPECT_THAT(error, has_match("part.csg:[0-9]+:[0-9]+: ")) << text;
  }
  EXPECT_THAT(refused, testing::AllOf(testing::Gt(kRounds / 2), testing::Lt(kRounds - 100)));
}

TEST(CsgFile, NestsAsDeepAsTheLimitAndNoDeeper) {
  // Each level takes one more slice off the end of a bar.
  const auto nested = [](int depth) {
    std::string text;
    for (int i = 0; i < depth; ++i) text += "difference() {";
    text += cube({5000, 1, 1});
    for (int i = 0; i < depth; ++i) text += moved({i, 0, 0}, cube({1, 1, 1})) + "}";
    return text;
  };
  constexpr int kDeepest = limits::kDepth - 2;
  expect_shots(*tree_of(nested(kDeepest)), {{{-1, 0.5, 0.5}, kX, kDeepest + 1}, {{7, 0.5, 3}, -kZ, kMiss}}, 0.01);
  EXPECT_THAT(error_of([&] { tree_of(nested(100'000)); }), HasSubstr("nested more than 4000 deep"));
}

TEST(CsgFile, OpensAMillionPrimitives) {
  std::string text;
  for (int i = 0; i < 1'000'000; ++i) text += moved(glm::ivec3(i % 100, i / 100 % 100, i / 10'000), cube({1, 1, 1}));
  expect_shots(*tree_of(text), {{{3.3, 4.4, 50.5}, kZ, 49.5}, {{120, 7.7, 8.8}, -kX, 20}}, 1e-3);
}

}  // namespace
}  // namespace kerf::test
