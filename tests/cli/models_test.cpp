// `kerf pick` and `kerf export`.
#include <nlohmann/json.hpp>

#include "support/scratch.hpp"
#include "support/shapes.hpp"
#include "util/files.hpp"

namespace kerf::test {
namespace {

TEST(Pick, NamesTheCallsFromTheCutterToTheTopLevel) {
  const auto library = write_scratch("holes.scad", "module hole(r)\n  cylinder(r = r, h = 9, center = true, $fn = 4);");
  const auto model =
      write_scratch("plate.scad", "use <holes.scad>\ndifference() {\n  cube(8, center = true);\n  hole(2);\n}");
  const auto pick = [&](const std::string& from) {
    return nlohmann::json::parse(run_kerf({"pick", model, "--from", from, "--along", "3,0,0", "--json"}).out);
  };
  const auto call = [](const Word& file, int line, int column, const char* name) {
    return nlohmann::json{{"file", std::string(file)}, {"line", line}, {"column", column}, {"name", name}};
  };
  const auto inside = pick("0,0.5,0");
  EXPECT_NEAR(inside.at("distance"), 1.5, 1e-4);
  EXPECT_EQ(inside.at("source"), nlohmann::json({call(library, 2, 3, "cylinder"), call(model, 4, 3, "hole"),
                                                 call(model, 2, 1, "difference")}));
  EXPECT_EQ(pick("-9,0,1").at("source").at(0), call(model, 3, 3, "cube"));
  EXPECT_EQ(pick("9,0,0"), nlohmann::json::parse(R"({"distance": null, "source": []})"));
}

TEST(Pick, PassesOverAFaceInTheSamePlaneThatIsCutAway) {
  const auto model =
      write_scratch("hub.scad", "difference() { cylinder(r = 9, h = 5); cube(11, true); }\ncylinder(r = 2, h = 5);");
  EXPECT_THAT(run_kerf({"pick", model, "--from", "0.5,0.3,50", "--along", "0,0,-1"}).out,
              testing::HasSubstr("hub.scad:2:1"));
}

TEST(Pick, FindsAFlushInlayAndNotThePlateAroundIt) {
  const auto model = write_scratch("inlay.scad", R"(color("white") cube([60, 20, 3]);
color("blue") translate([30, 10, 1]) cylinder(h = 2, r = 8);)");
  const auto source_at = [&](const char* from) {
    return run_kerf({"pick", model, "--from", from, "--along", "0,0,-1"}).out;
  };
  EXPECT_THAT(source_at("31,11,50"), testing::HasSubstr("inlay.scad:2:"));
  EXPECT_THAT(source_at("5,11,50"), testing::HasSubstr("inlay.scad:1:"));
}

TEST(Export, PresetReachesIncludedFilesAndNotUsedOnes) {
  write_scratch("used.scad", "w = 1; function own() = w;");
  write_scratch("sizes.scad", "names = [\"a\"];");
  write_scratch("main.json", R"({"parameterSets": {"p": {"w": "5", "names": "[\"b\"]"}}})");
  const auto model = write_scratch("main.scad", "include <sizes.scad> use <used.scad> w = 2; echo(w, own(), names);");
  run_kerf({"export", model, "-P", "p", "-o", scratch() / "main.echo"});
  EXPECT_EQ(read_file(scratch() / "main.echo"), "ECHO: 5, 1, [\"b\"]\n");
}

TEST(Export, WritesWhatOnlyTheSnapshotsKnow) {
  write_scratch("corner.obj", "v 0 0 0\nv 3 0 0\nv 0 3 0\nv 0 0 3\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n");
  const auto model = write_scratch("new.scad", R"(import("corner.obj");
      translate([9, 0, 0]) linear_extrude(v = [3, 0, 4]) fill() difference() { square(4, true); square(2, true); })");
  const auto stl = scratch() / "new.stl";
  ASSERT_EQ(run_kerf({"export", model, "--snapshot", "-o", stl}).err, "wrote " + stl.string() + "\n");
  expect_shots(*load_scene(stl), {{{1, 1, 9}, -kZ, 8}, {{12, 0, 9}, -kZ, 5}}, 1e-4);
}

TEST(Export, CsgKeepsTheModelsVersionAndItsNarrowestGap) {
  const auto model = write_scratch("slit.scad", R"(linear_extrude(h = 1) circle(100, $fn = 3.5);
      translate([0, 0, 1.0005]) cube(1);)");
  const auto csg = scratch() / "slit.csg";
  ASSERT_EQ(run_kerf({"export", model, "-o", csg}).status, 0);
  const auto report = nlohmann::json::parse(run_kerf({"export", csg, "-o", scratch() / "slit.stl", "--json"}).out);
  EXPECT_NEAR(report.at("volume").get<double>(), 20'001, 0.01);
  EXPECT_EQ(report.at("bodies"), 2);
}

TEST(Export, WritesTheModelWithItsDefinitionsAndPreset) {
  const auto model = write_scratch("bar.scad", "a = 1; b = 1; echo(a, b, $preview); hull() cube([a, b, 1 / 3]);");
  const auto presets = write_scratch("sets.json", R"({"parameterSets": {"wide": {"b": "5"}}})");
  for (const std::string name : {"out.echo", "out.csg", "out.stl", "out.3mf"}) {
    const auto run =
        run_kerf({"export", model, "-o", scratch() / name, "-D", "a=2", "-p", presets, "-P", "wide", "--preview"});
    ASSERT_EQ(run.status, 0) << run.err;
    if (name != "out.echo")
      expect_shots(*load_scene(scratch() / name), {{{1.9, 4.9, 1}, -kZ, 2.0 / 3}, {{2.1, 1, 1}, -kZ, kMiss}}, 1e-5);
  }
  EXPECT_EQ(read_file(scratch() / "out.echo"), "ECHO: 2, 5, true\n");
}

TEST(Export, ThatFailsReplacesNothing) {
  const auto input = write_scratch("in.stl", binary_stl(cube_corners()));
  const std::vector<std::pair<std::string, std::string>> faults{{"import(\"in.stl\");", "the model reads this file"},
                                                                {"square();", "the model is 2D"},
                                                                {"assert(false);", "x.scad:1:1: error: assertion"}};
  for (const auto& [text, message] : faults) {
    const auto run = run_kerf({"export", write_scratch("x.scad", text), "-o", input});
    EXPECT_EQ(run.status, 1);
    EXPECT_THAT(run.err, testing::HasSubstr(message));
    EXPECT_EQ(read_file(input), binary_stl(cube_corners()));
  }
}

TEST(Export, FindsANightlyBuildAndGivesASnapAFolderThatItCanSee) {
  const auto log = scratch() / "said";
  const auto program = write_scratch("snap/bin/openscad-nightly",
                                     "#!/bin/sh\necho \"$@\" > '" + log.string() + "'; echo 'cube(1);' > \"$3\"");
  std::filesystem::permissions(program, std::filesystem::perms::owner_all);
  const auto run = run_kerf({"export", write_scratch("x.scad", "cube();"), "--openscad", "-o", scratch() / "x.stl"},
                            {"PATH=" + program.parent_path().string(), "HOME=" + scratch().string()});
  ASSERT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(read_file(log), testing::HasSubstr((scratch() / "snap/openscad-nightly/common/kerf-").string()));
}

TEST(Export, EachValueOfAPresetThatIsNotAppliedGetsAWarning) {
  write_scratch("box.json", R"({"parameterSets": {"p": {"w": "5", "widht": "6", "h": "7", "d": "deep"}}})");
  const auto model = write_scratch("box.scad", "w = 2; d = 1;\nh = 2 * w; echo(w, h, d);");
  const auto run = run_kerf({"export", model, "-P", "p", "-o", scratch() / "box.echo"});
  EXPECT_EQ(read_file(scratch() / "box.echo"), "ECHO: 5, 10, 1\n");
  EXPECT_THAT(run.err,
              testing::AllOf(testing::HasSubstr("no variable widht"), has_match("h is computed at .*box.scad:2:"),
                             testing::HasSubstr("\"deep\" is no number")));
}

TEST(Export, WritesEveryOutputFromOneRandomModel) {
  const auto model = write_scratch("dice.scad", "side = round(rands(10, 99999, 1)[0]); echo(side); cube(side);");
  EXPECT_EQ(run_kerf({"export", "-o", scratch() / "dice.echo", "-o", scratch() / "dice.csg", "-o",
                      scratch() / "dice.stl", model})
                .status,
            0);
  const double side = std::stod(read_file(scratch() / "dice.echo").substr(6));
  for (const char* name : {"dice.csg", "dice.stl"})
    EXPECT_EQ(finite_bounds(load_scene(scratch() / name)->root).high, glm::dvec3(side)) << name;
}

TEST(Outputs, SecondFileThatWouldBeDroppedIsRefused) {
  const auto model = write_scratch("one.scad", "cube(1);");
  const auto run = run_kerf({"render", model, "-o", scratch() / "first.png", "--output", scratch() / "second.png"});
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.err, has_match("takes one, but got .*first.png.* and .*second.png"));
  EXPECT_EQ(run_kerf({"check", model, model}).status, 2);
  EXPECT_EQ(run_kerf({"bench", "-o", scratch() / "a.json", "-o", scratch() / "b.json"}).status, 2);
}

TEST(Outputs, DoNotReplaceThePresetsThatAreRead) {
  const std::string presets = R"({"parameterSets": {"p": {"w": "5"}}})";
  const auto file = write_scratch("kept.json", presets);
  const auto run = run_kerf({"render", write_scratch("kept.scad", "w = 1; cube(w);"), "-P", "p", "-o",
                             scratch() / "kept.png", "--timeline", file});
  EXPECT_THAT(run.err, testing::HasSubstr("kept.json: it is an input"));
  EXPECT_EQ(read_file(file), presets);
}

}  // namespace
}  // namespace kerf::test
