// OpenSCAD models as scenes, with no `openscad`. tests/openscad/ compares whole models with OpenSCAD's own exports.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "analysis/picking.hpp"
#include "loading/loader.hpp"
#include "scad_geometry/presets.hpp"
#include "session/editor.hpp"
#include "session/tree_rows.hpp"
#include "support/scratch.hpp"
#include "support/shapes.hpp"
#include "util/files.hpp"

namespace kerf::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::shared_ptr<const Scene> model_of(const std::string& text, const LoadOptions& options = {}) {
  return load_scene(write_scratch("m.scad", text), options);
}

void collect_meshes(const Node& node, std::vector<MeshPtr>& meshes) {
  if (const auto* mesh = std::get_if<MeshPtr>(&node.shape)) meshes.push_back(*mesh);
  for (const auto& child : node.children) collect_meshes(*child, meshes);
}

TEST(ScadModel, KeepsAWallThatSixDigitsWouldLoseAndNoSkinWhereFacesAreFlush) {
  const auto pocket = [](const std::string& depth) {
    return model_of("difference() { hull() cube([10, 10, 100]); translate([2, 2, 100 / 3]) linear_extrude(" + depth +
                    ") offset(1) square(4); }");
  };
  expect_shots(*pocket("200 / 3"), {{{4, 4, 110}, -kZ, 110 - 100.0 / 3}}, 1e-4);
  expect_shots(*pocket("200 / 3 - 0.0004"), {{{4, 4, 110}, -kZ, 10}}, 1e-4);
}

TEST(ScadModel, ReadsHeightMapsAndMeshesAndFillsHoles) {
  write_scratch("hill.dat", "# heights\r\n2 2 2\r\n\r\n2 6 2\r\n2 2 2\r\n");
  write_scratch("part.stl", binary_stl(cube_corners()));
  const auto scene = model_of(R"(surface("hill.dat", center = true);
      translate([10, 0, 0]) resize([4, 0, 0], auto = true) import("part.stl");
      translate([20, 0, 0]) linear_extrude(1) fill() difference() { square(4, true); square(2, true); })");
  expect_shots(*scene,
               {{{0.25, 0.01, 10}, -kZ, 5.02}, {{0.5, 0.2, -5}, kZ, 5}, {{10, 0, 10}, -kZ, 8}, {{20, 0, 10}, -kZ, 9}},
               1e-3);
  write_scratch("corner.off",
                "OFF 4 4 0\r\n# points\n0 0 0\n3 0 0\n0 3 0\n0 0 3\n3 0 2 1 255 0 0\n3 0 1 3\n3 0 3 2\n3 1 2 3");
  expect_shots(*model_of("import(\"corner.off\");"), {{{1, 1, 5}, -kZ, 4}}, 1e-4);
  write_scratch("hill.dat", "1 2\n3,4\n");
  EXPECT_THAT(warnings(*model_of("cube(1);\nsurface(\"hill.dat\");")),
              ElementsAre(has_match("m.scad:2:1: .*hill.dat: line 2")));
}

TEST(ScadModel, ResizeKeepsColorsAndHullDoesNot) {
  EXPECT_EQ(model_of(R"(resize([1, 2, 3]) { color("red") cube(); color("#00f") sphere(); })")->materials.size(), 1 + 2);
  EXPECT_EQ(model_of(R"(hull() { color("red") cube(); color("#00f") sphere(); })")->materials.size(), 1);
}

TEST(ScadModel, MeshesAgainOnlyWhatADefinitionChanges) {
  const auto file = write_scratch("m.scad", "a = 1; translate([a, 0, 0]) hull() sphere(2); hull() cube(a);");
  FileCache cache;
  const auto meshes_with = [&](const std::string& definition) {
    Scene scene;
    Loader loader(scene, {.definitions = {definition}}, cache);
    loader.fill(file);
    cache = loader.cache();
    std::vector<MeshPtr> meshes;
    collect_meshes(scene.root, meshes);
    return meshes;
  };
  const auto before = meshes_with("a=2");
  EXPECT_THAT(meshes_with("a=3"), ElementsAre(before.at(0), testing::Ne(before.at(1))));
}

TEST(ScadModel, OperationsNestAsDeepAsTheLimit) {
  const auto nested = [](const std::string& step, const std::string& leaf) {
    return fmt::format("module m(n) if (n == 0) {} else {} m(n - 1); ", leaf, step);
  };
  for (const auto& text :
       {nested("offset(delta = 0)", "square(2);") + "linear_extrude(2) m(1300);",
        nested("hull()", "cube(2);") + "m(1300);", nested("intersection()", "cube(2);") + "hull() m(1300);",
        nested("minkowski()", "cube(2);") + "m(1300);",
        nested("render()", "cube(2);") + "linear_extrude(2) projection(true) m(1300);"})
    expect_shots(*model_of(text), {{{1, 1, 5}, -kZ, 3}}, 1e-4);
}

TEST(ScadModel, TooManyCornersAreRefusedWithThePlace) {
  for (const std::string text :
       {"hull() sphere(1, $fn = 1e5);", "linear_extrude(1, twist = 9, slices = 1e8) square();"})
    EXPECT_THAT(error_of([&] { model_of("\n" + text); }), has_match("m.scad:2:[0-9]: .*corners; the limit"));
}

TEST(ScadModel, MarksAreOverlaysAndNoPartOfTheSolid) {
  const std::string text =
      "difference() { cube(4); #translate([1, 1, -1]) cube([1, 1, 6]); } translate([9, 0, 0]) %cube(2);";
  const auto scene = model_of(text, {.shows_modifiers = true});
  const std::vector<Shot> beside{{{1.5, 1.5, 9}, -kZ, kMiss}, {{10, 1, 9}, -kZ, kMiss}};
  expect_shots(*scene, beside, 0);
  expect_shots(with_inspection(*scene, {}, 1), {{{1.5, 1.5, 9}, -kZ, 4}, {{10, 1, 9}, -kZ, 7}}, 0.05);
  expect_shots(*model_of("cube(9); translate([0, 0, 20]) !cube(2);"), {{{1, 1, 30}, -kZ, 28}}, 1e-4);
}

TEST(ScadModel, EmptyOneSaysIfItNeedsPreview) {
  EXPECT_THAT(warnings(*model_of("if ($preview) cube();")), ElementsAre(HasSubstr("empty unless $preview is true")));
  EXPECT_THAT(warnings(*model_of("if ($preview) echo();")), ElementsAre(testing::EndsWith("the model is empty")));
}

TEST(ScadModel, ViewportVariablesSetTheCamera) {
  const auto camera = model_of("$vpr = [90, 0, 90]; $vpt = [1, 2, 3]; $vpd = 50; $vpf = 30; cube();")->camera.value();
  EXPECT_EQ(camera, (Camera{.eye = {51, 2, 3}, .target = {1, 2, 3}, .fov = 30}));
  EXPECT_FALSE(model_of("cube($vpd);")->camera);
}

TEST(ScadModel, RowsAreNamedForTheirModules) {
  const auto scene = model_of(
      "module peg() cylinder(); module pair() { peg(); hull() sphere(); } module a() pair(); rotate(9) a(); cube();");
  std::vector<std::string> labels;
  const Node tree{.children = {make_node(scene->root)}};
  for (const auto& row : rows_of(tree, {{0}, {0, 0, 0}, {0, 0, 0, 0, 0, 0}})) labels.push_back(label_of(row));
  EXPECT_THAT(labels, ElementsAre("group of 1", "union of 2", "a > pair", "peg", "hull", "box 1 x 1 x 1"));
}

TEST(Presets, SavingKeepsAllElseAndReadsBack) {
  const auto model = write_scratch("p.scad", "w = 1; label = \"a\"; on = true; /* [Hidden] */ v = [1, 2];");
  const auto file = write_scratch(
      "p.json", R"({"note": 1, "parameterSets": {"old": {"w": "2"}, "new": {"gone": "3", "v": "[3, 4]"}}})");
  scad::save_preset(file, "new", {{"w", "5"}, {"label", R"("say \"hi\"")"}});
  EXPECT_EQ(nlohmann::json::parse(read_file(file)),
            nlohmann::json::parse(R"({"note": 1, "parameterSets": {"old": {"w": "2"},
      "new": {"gone": "3", "v": "[3, 4]", "w": "5", "label": "say \"hi\""}}})"));
  EXPECT_THAT(scad::read_preset(model, file, "new").definitions,
              testing::UnorderedElementsAre("w=5", R"(label="say \"hi\"")", "v=[3, 4]"));
  EXPECT_THAT(error_of([&] { scad::read_preset(model, file, "olt"); }), HasSubstr("did you mean \"old\"?"));
  scad::save_preset(file, "bad", {{"w", "\"1; cube(9)\""}});
  EXPECT_THAT(scad::read_preset(model, file, "bad"),
              testing::FieldsAre(testing::IsEmpty(), ElementsAre(HasSubstr("is no number"))));
  EXPECT_THAT(error_of([] { scad::save_preset(write_scratch("s.json", scene_text("")), "a", {}); }),
              HasSubstr("no file of presets"));
}

TEST(Editor, GetsThePlaceAsSeparateWords) {
  const auto file = (scratch() / "a b" / "$(x){line}.scad").string();
  const SourceSpan place{std::make_shared<std::string>(file), 3, 7};
  os::set_environment("KERF_EDITOR", "code -r");
  EXPECT_THAT(editor_command(place), ElementsAre("code", "-r", "--goto", file + ":3:7"));
  os::set_environment("KERF_EDITOR", R"("/my editor" --at={line} {file})");
  EXPECT_THAT(editor_command(place), ElementsAre("/my editor", "--at=3", file));
  os::set_environment("KERF_EDITOR", std::nullopt);
}

}  // namespace
}  // namespace kerf::test
