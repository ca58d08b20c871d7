// What kerf asks of the `openscad` program. tests/openscad/ compares whole models with OpenSCAD's own exports.
#include <cstdlib>
#include <future>
#include <set>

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
  void TearDown() override { os::set_environment("KERF_OPENSCAD", std::nullopt); }

  /// Puts a shell script in OpenSCAD's place.
  static void stand_in(const std::string& script) {
    const auto program = write_scratch("stand-in", "#!/bin/sh\n" + script);
    fs::permissions(program, fs::perms::owner_all);
    os::set_environment("KERF_OPENSCAD", program.string());
  }

  static void expect_height(const Scene& scene, double height) {
    expect_shots(scene, {{{0.5, 0.5, 100}, -kZ, 100 - height}}, 1e-4);
  }
};

/// With kerf's own evaluator, and with OpenSCAD's.
class EitherEvaluator : public ScadFile, public testing::WithParamInterface<bool> {
 protected:
  void SetUp() override {
    if (GetParam()) os::set_environment("KERF_OPENSCAD", "openscad");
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
  EXPECT_THAT(error_of([&] { load("cube(1);\ncube(;"); }), has_match("syntax error.*line 2"));
  EXPECT_THAT(error_of([&] { load("\n\nassert(false, \"too thin\");"); }), has_match("too thin.*line 3"));
  EXPECT_THAT(warnings(*load("cube(1);\nwidget();")), Contains(has_match("unknown module 'widget'.*line 2")));
}

TEST_F(ScadFile, OnlyAScadFileNeedsTheChosenOpenscad) {
  os::set_environment("KERF_OPENSCAD", "/nonexistent/openscad");
  expect_height(*load_scene(write_scratch("m.csg", "hull() { cube(size = [1, 1, 2], center = false); }")), 2);
  EXPECT_THAT(error_of([] { load_scene(write_scratch("m.scad", "cube(1);")); }),
              HasSubstr("needs OpenSCAD: install it"));
}

TEST_F(ScadFile, OpenscadRunsOnceToEvaluate) {
  const auto log = write_scratch("runs", "");
  stand_in("printf . >> '" + log.string() + "'; exec openscad \"$@\"");
  write_scratch("a.svg", R"(<svg height="4mm"><rect width="2" height="4"/></svg>)");
  expect_height(*load_scene(write_scratch("m.scad", R"(hull() cube(2); linear_extrude(3) import("a.svg");)")), 3);
  EXPECT_EQ(read_file(log), ".");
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
