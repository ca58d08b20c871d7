// What kerf asks of the `openscad` program. tests/openscad/ compares whole models with OpenSCAD's own exports.
#include <cstdlib>
#include <future>
#include <set>

#include "support/desktop.hpp"
#include "support/scratch.hpp"
#include "support/shapes.hpp"
#include "util/files.hpp"

namespace kerf::test {
namespace {
namespace fs = std::filesystem;

using testing::Contains;
using testing::HasSubstr;

class ScadFile : public testing::Test {
 protected:
  void TearDown() override { unsetenv("KERF_OPENSCAD"); }

  /// Puts a shell script in OpenSCAD's place.
  static void stand_in(const std::string& script) {
    const auto program = write_scratch("stand-in", "#!/bin/sh\n" + script);
    fs::permissions(program, fs::perms::owner_all);
    setenv("KERF_OPENSCAD", program.c_str(), 1);
  }

  static void expect_height(const Scene& scene, double height) {
    expect_shots(scene, {{{0.5, 0.5, 100}, -kZ, 100 - height}}, 1e-4);
  }
};

/// With kerf's own evaluator, and with OpenSCAD's.
class EitherEvaluator : public ScadFile, public testing::WithParamInterface<bool> {
 protected:
  void SetUp() override {
    if (GetParam()) setenv("KERF_OPENSCAD", "openscad", 1);
  }
};
INSTANTIATE_TEST_SUITE_P(ScadFile, EitherEvaluator, testing::Bool());

TEST_P(EitherEvaluator, DefinitionsAndOddNamesArePassedOnAsText) {
  const auto model = write_scratch("a 'b' $(c); é.SCAD", "h = 1; word = \"\"; cube([1, 1, h + len(word)]);");
  expect_height(*load_scene(model), 1);
  expect_height(*load_scene(model, {.definitions = {"h=3", "word=\"$x; `y`\""}}), 10);
}

TEST_F(ScadFile, OpenscadsErrorsAndWarningsKeepTheirLines) {
  const auto load = [](const std::string& text) {
    return load_scene(write_scratch("m.scad", text), {.runs_openscad = true});
  };
  EXPECT_THAT(error_of([&] { load("cube(1);\ncube(;"); }), testing::ContainsRegex("syntax error.*line 2"));
  EXPECT_THAT(error_of([&] { load("\n\nassert(false, \"too thin\");"); }), testing::ContainsRegex("too thin.*line 3"));
  EXPECT_THAT(warnings(*load("cube(1);\nwidget();")),
              Contains(testing::ContainsRegex("unknown module 'widget'.*line 2")));
}

TEST_F(ScadFile, OnlyWhatKerfCannotBuildGoesToOpenscad) {
  write_scratch("a.svg", R"(<svg xmlns="http://www.w3.org/2000/svg" width="4mm" height="4mm" viewBox="0 0 4 4">
      <rect x="1" y="1" width="2" height="2"/></svg>)");
  const auto model = write_scratch("m.scad", "linear_extrude(2) offset(1.2)\nimport(\"a.svg\");");
  const std::vector<std::string> alone{"PATH=/nonexistent", "XDG_CACHE_HOME=" + (scratch() / "empty").string()};
  EXPECT_THAT(run_kerf({"pick", model, "--from", "0,0,0", "--along", "1,0,0"}, alone).err,
              testing::ContainsRegex("m.scad:2:1: import: .*needs OpenSCAD: install it"));
  expect_height(*load_scene(model), 2);
}

TEST_F(ScadFile, ChosenOpenscadEvaluatesAndMeshes) {
  setenv("KERF_OPENSCAD", "/nonexistent/openscad", 1);
  expect_height(*load_scene(write_scratch("m.csg", "cube(size = [1, 1, 2], center = false);")), 2);
  EXPECT_THAT(error_of([] { load_scene(write_scratch("m.scad", "cube(1);")); }),
              HasSubstr("needs OpenSCAD: install it"));
  EXPECT_THAT(error_of([] { load_scene(write_scratch("m.csg", "\nhull() { sphere(r = 1.234); }")); }),
              testing::ContainsRegex("m.csg:2:1: hull: .*needs OpenSCAD: install it"));
}

TEST_F(ScadFile, MeshesAgainOnlyWhatChanged) {
  setenv("XDG_CACHE_HOME", (scratch() / "cache").c_str(), 1);
  const auto log = write_scratch("runs", "");
  stand_in("[ $1 = --version ] || printf . >> '" + log.string() + "'; exec openscad \"$@\"");
  const auto runs_to_load = [&](const std::string& text) {
    write_scratch("runs", "");
    load_scene(write_scratch("m.scad", text + " translate([5, 0, 0]) hull() cube(2); import(\"part.stl\");"));
    return read_file(log).size();
  };
  write_scratch("part.stl", binary_stl(cube_corners()));
  // One run evaluates the file.
  EXPECT_EQ(runs_to_load("hull() cube(3);"), 1 + 3);
  EXPECT_EQ(runs_to_load("rotate(5) hull() cube(3); sphere(1);"), 1);
  EXPECT_EQ(runs_to_load("hull() cube(4);"), 1 + 1);
  write_scratch("part.stl", binary_stl(cube_corners(2)));
  EXPECT_EQ(runs_to_load("hull() cube(4);"), 1 + 1);
}

TEST_F(ScadFile, MeshesAgainForAnotherVersionButNeedsNoneForWhatIsCached) {
  setenv("XDG_CACHE_HOME", (scratch() / "cache").c_str(), 1);
  const auto model = write_scratch("m.csg", "hull() { cube(size = [1, 1, 2]); }");
  const auto runs_of = [&](const std::string& version) {
    const auto log = write_scratch("runs", "");
    stand_in("[ $1 = --version ] && echo OpenSCAD version " + version + " >&2 && exit; printf . >> '" + log.string() +
             "'; exec openscad \"$@\"");
    load_scene(model);
    return read_file(log).size();
  };
  EXPECT_EQ(runs_of("2021.01"), 1);
  EXPECT_EQ(runs_of("2021.01"), 0);
  EXPECT_EQ(runs_of("2025.06.01"), 1);
  setenv("KERF_OPENSCAD", "/nonexistent/openscad", 1);
  expect_height(*load_scene(model), 2);
}

TEST_P(EitherEvaluator, ReportsEveryFileThatItReads) {
  const std::set expected{
      scratch() / "later.scad", write_scratch("lib dir/sizes.scad", "h = 2;"),
      write_scratch("lib dir/part.stl", binary_stl(cube_corners())),
      write_scratch("m.scad",
                    "include <lib dir/sizes.scad>\nuse <later.scad>\nscale(h) import(\"lib dir/part.stl\");")};
  std::set<fs::path> read;
  const auto scene = load_scene(scratch() / "m.scad",
                                {.on_file = [&](const fs::path& file) { read.insert(fs::weakly_canonical(file)); }});
  EXPECT_EQ(read, expected);
  expect_height(*scene, 2);
}

TEST_P(EitherEvaluator, MissingImportIsNamed) {
  const auto scene = load_scene(write_scratch("m.scad", "cube(1); import(\"gone.stl\");"));
  EXPECT_THAT(warnings(*scene), Contains(HasSubstr("gone.stl")));
}

TEST_F(ScadFile, StuckOpenscadIsCancelled) {
  const auto started = scratch() / "started";
  stand_in("touch '" + started.string() + "'; exec sleep 9999");
  std::stop_source stop;
  auto error = std::async(std::launch::async, error_of,
                          [&] { load_scene(write_scratch("m.scad", ""), {.stop = stop.get_token()}); });
  EXPECT_TRUE(eventually([&] { return fs::exists(started); }));
  stop.request_stop();
  EXPECT_THAT(error.get(), HasSubstr("m.scad: cancelled"));
}

}  // namespace
}  // namespace kerf::test
