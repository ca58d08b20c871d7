// `kerf check` against closed forms.
#include "kerf/check.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <numbers>

#include "analysis/check/checker.hpp"
#include "analysis/parts.hpp"
#include "scene/scene.hpp"
#include "support/scratch.hpp"
#include "support/shapes.hpp"

namespace kerf::test {
namespace {

using std::numbers::pi;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;

/// Within its own error bar, and that within a share of the truth.
void expect_estimate(const Estimate& estimate, double truth, double share) {
  EXPECT_NEAR(estimate.value, truth, estimate.error);
  EXPECT_LT(estimate.error, share * truth) << truth;
}

CheckReport check_scad(const std::string& text, const CheckOptions& options = {}) {
  return check(*load_scene(write_scratch("model.scad", text), {.smooth = true}), options);
}

TEST(Check, HollowHemisphereHasItsClosedForms) {
  const auto report = check_scad(
      "translate([7, 0, 3]) difference() { sphere(20); sphere(19.4); translate([0, 0, -25]) cube(50, center = true); "
      "}",
      {.bridge = 0});
  const double outer = 20;
  const double inner = 19.4;
  const double cubes = std::pow(outer, 3) - std::pow(inner, 3);
  expect_estimate(report.volume, 2 * pi / 3 * cubes, 1e-3);
  expect_estimate(report.area, pi * (3 * outer * outer + inner * inner), 5e-3);
  const double height = 3 * (std::pow(outer, 4) - std::pow(inner, 4)) / (8 * cubes);
  EXPECT_LT(report.center_of_mass_error, 0.04);
  EXPECT_THAT(report.center_of_mass,
              testing::Pointwise(DoubleNear(report.center_of_mass_error), {7.0, 0.0, 3 + height}));
  EXPECT_THAT(report.low, testing::Pointwise(DoubleNear(std::min(report.bounds_error, 0.01)), {-13, -20, 3}));
  EXPECT_THAT(report.high, testing::Pointwise(DoubleNear(std::min(report.bounds_error, 0.01)), {27, 20, 23}));
  expect_estimate(report.walls.thinnest.value(), 0.6, 0.02);
  expect_estimate(report.walls.area, 2 * pi * (outer * outer + inner * inner), 0.1);
  // The cap of the inside that leans more than 45 degrees. The rim lies on the bed.
  expect_estimate(report.overhang_area, 2 * pi * inner * inner * (1 - std::sin(glm::radians(45.05))), 0.1);
}

TEST(Check, ErrorBarsHoldNineteenTimesInTwenty) {
  Dice dice(17);
  int held = 0;
  constexpr int kShapes = 40;
  for (int i = 0; i < kShapes; ++i) {
    const double radius = 1 + dice.below(30);
    const double height = 0.5 + dice.below(60);
    const auto scene =
        scene_of(fmt::format(R"({{"type": "cylinder", "radius": {}, "height": {}, "rotate": [{}, {}, 0]}})", radius,
                             height, dice.below(4) * 30, dice.below(180)));
    const auto report = check(*scene);
    held += std::abs(report.volume.value - pi * radius * radius * height) <= report.volume.error ? 1 : 0;
    held += std::abs(report.area.value - 2 * pi * radius * (radius + height)) <= report.area.error ? 1 : 0;
  }
  EXPECT_GE(held, 2 * kShapes * 19 / 20);
}

TEST(Check, ShallowClashesAreFoundAndPartsThatTouchAreNot) {
  for (const double depth : {0.05, 0.0, -0.4}) {
    // Far apart: two faces, two spheres, and the corner of a cube against a face.
    const auto report = check_scad(fmt::format(R"(d = {}; rotate([10, 20, 30]) {{
        cube(100); translate([100 - d, 0, 0]) cube(100);
        translate([0, 300, 0]) sphere(50); translate([100 - d, 300, 0]) sphere(50);
        translate([-50, -350, -100]) cube(100);
        translate([0, -300, -d]) rotate(a = acos(1 / sqrt(3)), v = [1, -1, 0]) cube(100); }})",
                                               depth));
    ASSERT_EQ(report.parts.size(), 6);
    ASSERT_EQ(report.clashes.size(), depth > 0 ? 3 : 0) << depth;
    ASSERT_EQ(report.gaps.size(), depth > 0 ? 0 : 3) << depth;
    for (const auto& gap : report.gaps) EXPECT_NEAR(gap.amount.value, -depth, std::min(gap.amount.error, 0.02));
    expect_estimate(report.parts[2].volume, 4 * pi / 3 * std::pow(50, 3), 1e-3);
    if (depth <= 0) continue;
    expect_estimate(report.clashes[0].amount, 1e4 * depth, 0.1);
    expect_estimate(report.clashes[1].amount, pi * depth * depth * (300 - depth) / 12, 1);
    EXPECT_THAT(report.clashes[2].parts, ElementsAre(4, 5));
  }
}

TEST(Check, EdgesAreNotThinAndAChamferAtTheLimitIsNoOverhang) {
  const auto report = check_scad("cylinder(h = 10, r1 = 5, r2 = 15); translate([0, 0, 10]) cylinder(h = 0.8, r = 15);");
  EXPECT_EQ(report.walls.area.value, 0);
  EXPECT_EQ(report.overhang_area.value, 0);
  expect_estimate(report.walls.thinnest.value(), 10.8, 0.02);
}

TEST(Check, SmallThinSpotIsFoundWithItsLine) {
  const auto report = check_scad("difference() {\n cube([100, 100, 5]);\n translate([31, 67, 4.3]) sphere(4);\n}");
  expect_estimate(report.walls.thinnest.value(), 0.3, 0.05);
  EXPECT_THAT(report.walls.at, ElementsAre(DoubleNear(31, 0.3), DoubleNear(67, 0.3), DoubleNear(0.15, 0.16)));
  EXPECT_THAT(report.walls.source.line, testing::AnyOf(2, 3));
}

TEST(Check, SceneOfMeshesLeavesOutItsFloorAndCountsAnOverlapOnce) {
  write_scratch("cube.stl", binary_stl(cube_corners()));
  const auto report =
      check(*scene_of(R"({"type": "plane", "name": "floor"}, {"type": "file", "path": "cube.stl", "name": "left"},
                                         {"type": "file", "path": "cube.stl", "translate": [1.5, 0, 0]})"));
  EXPECT_THAT(report.warnings, ElementsAre("floor is unbounded, and is left out"));
  ASSERT_EQ(report.parts.size(), 2);
  EXPECT_EQ(report.parts[0].name, "left");
  EXPECT_EQ(report.parts[1].name, "cube.stl");
  expect_estimate(report.volume, 14, 1e-3);
  expect_estimate(report.area, 36, 5e-3);
  expect_estimate(report.clashes.at(0).amount, 2, 1e-2);
}

TEST(Check, CrackThatRoundingHidesLosesNoVolume) {
  // Two cubes of side 2 in one mesh, a few ulps apart.
  auto corners = cube_corners();
  for (const auto corner : cube_corners()) corners.emplace_back(corner.x, corner.y, corner.z < 0 ? 1.000001F : 3);
  auto mesh = std::make_shared<Mesh>(*mesh_of(corners));
  mesh->is_regular = true;
  const auto report = checking::check_tree(make_node({.shape = MeshPtr(mesh)}), true, {}).report;
  expect_estimate(report.volume, 16, 2e-3);
}

TEST(Check, PartIsNamedForWhatItsStatementMoves) {
  const auto scene = load_scene(write_scratch("model.scad", R"(module up(z) translate([0, 0, z]) children();
      module plate() cube([9, 9, 1]);
      module lid() plate();
      up(2) up(3) lid();
      up(9) sphere(1);
      lid();)"));
  const auto parts = parts_of(scene->root.children[0], true);
  const auto named = [](const char* name) { return testing::Field(&Part::name, name); };
  EXPECT_THAT(parts, ElementsAre(named("lid #1"), named("sphere"), named("lid #2")));
}

std::vector<std::string> part_names(const std::string& model) {
  std::vector<std::string> names;
  for (const auto& part : parts_of(load_scene(write_scratch("model.scad", model))->root.children[0], true))
    names.push_back(part.name);
  return names;
}

TEST(Check, StatementsThatOnlyArrangeDoNotJoinParts) {
  const std::string base = "module a() cube(); module b() { cube(); sphere(); } cylinder(); ";
  for (const char* statement : {"if (true) { a(); b(); }", "if (false) cube(); else let (x = 1) { a(); b(); }",
                                "translate([1, 0, 0]) for (i = [0, 1]) if (i == 0) a(); else rotate(9) b();"})
    EXPECT_THAT(part_names(base + statement), ElementsAre("cylinder", "a", "b")) << statement;
  EXPECT_THAT(part_names(base + "if (true) union() { a(); b(); }"), ElementsAre("cylinder", "union"));
  for (const char* one_shape :
       {"minkowski() { union() { cube(); sphere(); } cube(); }", "linear_extrude(1) { square(); circle(); }"})
    EXPECT_THAT(part_names(one_shape), testing::SizeIs(1)) << one_shape;
}

TEST(Check, OpenMeshIsPartOfItsOwnModuleAndCanClash) {
  auto corners = cube_corners();
  corners.resize(corners.size() - 3);
  write_scratch("holed.stl", binary_stl(corners));
  const auto report =
      check_scad(R"(module a() { import("holed.stl"); cube(0.5); } a(); translate([0.5, 0, 0]) cube(2);)");
  ASSERT_EQ(report.parts.size(), 2);
  expect_estimate(report.clashes.at(0).amount, 0.5, 1e-2);
}

TEST(Check, DistantPartsAreMeasuredAsWellAsNearOnes) {
  const auto report = check_scad(R"(cube(10); translate([0, 1e6, 0]) cube([10, 10, 0.72]);
                                    translate([9.9, 1e6, 0]) cube([2, 10, 1]); translate([1e5, 0, 3]) cube(2);)");
  expect_estimate(report.volume, 1000 + 72 + 20 - 0.72 + 8, 2e-3);
  expect_estimate(report.walls.thinnest.value(), 0.72, 0.01);
  EXPECT_NEAR(report.walls.at[1], 1e6 + 5, 5.001);
  EXPECT_THAT(report.clashes.at(0).parts, ElementsAre(1, 2));
  expect_estimate(report.clashes.at(0).amount, 0.72, 0.02);
  expect_estimate(report.overhang_area, 4, 0.02);
}

TEST(Check, SeamsOfStackedSolidsAreNeitherWallsNorOverhangs) {
  for (int sides = 3; sides < 9; ++sides) {
    const auto scene = load_scene(
        write_scratch("model.scad", fmt::format("rotate(7) {{ cylinder(r = 10, h = 3, $fn = {0}); translate([0, 0, 3]) "
                                                "cylinder(r = 10 * cos(180 / {0}), h = 3, $fn = 32); }}",
                                                sides)));
    const auto report = check(*scene);
    EXPECT_NEAR(report.walls.thinnest.value().value, 3, 0.01) << sides;
    EXPECT_EQ(report.overhang_area.value, 0) << sides;
  }
}

TEST(Check, FlatFacesGiveExactFigures) {
  // A sliver of 0.07 between faces that nearly coincide, and a cavity.
  const auto report = check_scad(R"(difference() { cube([100, 70, 10]); translate([9, 9, 2]) cube(5); }
                                    translate([0, 0, 10]) translate([0, 0, -0.01]) cube([1, 7, 3]);
                                    translate([200, 0, 0]) cube(2);)");
  EXPECT_NEAR(report.clashes.at(0).amount.value, 0.07, 1e-6);
  EXPECT_NEAR(report.volume.value, 70000 - 125 + 21 - 0.07 + 8, 1e-3);
  ASSERT_EQ(report.bodies.size(), 2);
  EXPECT_NEAR(report.bodies[1].volume, 8, 1e-6);
  EXPECT_EQ(report.bodies[1].source.line, 3);
  EXPECT_EQ(check_scad("union() { cube(5); translate([5, 5, 0]) cube(5); }").bodies.size(), 2);
  EXPECT_NEAR(check_scad("cube(9); translate([3, 3, 3]) cube(2);").clashes.at(0).amount.value, 8, 1e-6);
}

TEST(Check, ModelThatIsOneStatementIsTakenApartOnlyWhereItHoldsSeparateThings) {
  write_scratch("lib/boxes.scad", R"(module base() cube(9); module lid() translate([0, 0, 9]) cube(9);
      module bin() { base(); lid(); }
      module generate(b = true, l = true) difference() { union() { if (b) { base(); sphere(); } if (l) lid(); } sphere(2); }
      module explode(d) union() translate([0, 0, d]) children();
      module foot_assembly() { base(); lid(); })");
  const auto names = [](const std::string& model) { return part_names("use <lib/boxes.scad>\n" + model); };
  EXPECT_THAT(names("bin();"), ElementsAre("bin"));
  EXPECT_THAT(names("module mine() { base(); lid(); } mine();"), ElementsAre("mine"));
  EXPECT_THAT(names("module a() cube(); module b() bin(); module all() { a(); b(); } all();"), ElementsAre("a", "b"));
  EXPECT_THAT(names("generate();"), ElementsAre("base", "lid"));
  EXPECT_THAT(names("module main_assembly() { foot_assembly(); explode(5) { bin(); sphere(); } } main_assembly();"),
              ElementsAre("base", "lid", "bin", "sphere"));
  EXPECT_THAT(names("for (i = [0:20]) translate([i, 0, 0]) sphere();"), testing::SizeIs(1));
}

TEST(Check, NamedPartsAreCutByWhatIsAboveThem) {
  const std::string model = R"(module base() cube([20, 20, 10]); module lid() translate([0, 0, 9]) cube([20, 20, 2]);
      module knife() cube([5, 20, 20]); difference() { union() { base(); lid(); } knife(); })";
  const auto report = check_scad(model, {.parts = {"lid", "base"}});
  EXPECT_NEAR(report.parts.at(0).volume.value, 3000, 1e-6);
  EXPECT_NEAR(report.clashes.at(0).amount.value, 300, 1e-6);
  EXPECT_THAT(error_of([&] { check_scad(model, {.parts = {"bas"}}); }), HasSubstr("did you mean \"base\""));
  EXPECT_THAT(error_of([&] { check_scad(model, {.parts = {"knife"}}); }), HasSubstr("within a cutter"));
}

TEST(Check, FlatModelHasNoVolume) {
  EXPECT_THAT(error_of([] { check_scad("square(10); circle(3);"); }), HasSubstr("a 2D model has no volume"));
}

TEST(Check, CommandNamesLinesAndFailsOnlyOnWhatItIsAsked) {
  const auto file = write_scratch(
      "pair.scad", "module peg() cube(10);\nmodule all() {\n peg();\n translate([9, 0, 0]) peg();\n}\nall();\n");
  const auto passed = run_kerf({"check", "--fail-on", "wall,overhang", file, "--density", "2", "--json"});
  EXPECT_EQ(passed.status, 0) << passed.err;
  const auto json = nlohmann::json::parse(passed.out);
  EXPECT_NEAR(json.at("mass").get<double>(), 3.8, json.at("mass_error").get<double>());
  EXPECT_EQ(json.at("clashes").at(0).at("parts"), nlohmann::json::array({"peg #1", "peg #2"}));
  const auto failed = run_kerf({"check", file, "--fail-on", "clash"});
  EXPECT_EQ(failed.status, 1);
  EXPECT_THAT(failed.out, HasSubstr("pair.scad:4:2"));
  EXPECT_THAT(failed.err, HasSubstr("peg #1 and peg #2 clash"));
  EXPECT_THAT(run_kerf({"check", write_scratch("one.scad", "cube(1);"), "--fail-on", "clash"}).err,
              HasSubstr("clashes were not looked for"));
  EXPECT_THAT(run_kerf({"check", write_scratch("none.scad", "difference() { cube(1); cube(2); }")}).err,
              HasSubstr("none.scad: there is no solid"));
}

}  // namespace
}  // namespace kerf::test
