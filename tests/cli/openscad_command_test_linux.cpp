// kerf under the name `openscad`, mostly beside the real one.
#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "io/image/images.hpp"
#include "scene/scene.hpp"
#include "support/desktop.hpp"
#include "support/scratch.hpp"

namespace kerf::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

std::vector<std::string> split_at(char separator, const std::string& text) {
  std::istringstream stream(text);
  std::vector<std::string> parts;
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

/// In the scratch folder. `env` takes the words before the program.
Finished run_in_scratch(std::vector<std::string> start, const std::string& line) {
  start.insert(start.begin(), {"env", "-C", scratch()});
  std::ranges::copy(split_at(' ', line), std::back_inserter(start));
  return Process(start).wait();
}

Finished run_openscad(const std::string& line) { return run_in_scratch({"openscad"}, line); }

fs::path link_as_openscad() {
  auto link = scratch() / "bin" / "openscad";
  if (create_directory(link.parent_path())) create_symlink(fs::path(kerf_program()), link);
  return link;
}

/// With no OpenCL device and no display.
Finished run_as_openscad(const std::string& line) {
  return run_in_scratch(
      {"-u", "DISPLAY", "-u", "OCL_ICD_FILENAMES", "OCL_ICD_VENDORS=/nonexistent/", link_as_openscad()}, line);
}

/// What scripts look for: echoes and verdicts in full, and of warnings and errors that there is one.
std::set<std::string> gist_of(const std::string& log) {
  std::set<std::string> gist;
  for (const auto& line : split_at('\n', log)) {
    if (line.starts_with("ECHO: ") || line.starts_with("Current top") || line.starts_with("Can't open input"))
      gist.insert(line);
    for (const char* tag : {"WARNING: ", "ERROR: ", "ERROR: Assertion"}) {
      if (line.starts_with(tag)) gist.insert(tag);
    }
  }
  return gist;
}

TEST(OpenscadCommand, EndsAndSpeaksAsOpenscadDoes) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"echo($preview, $t); cube(1);", "-o out.stl"},
      {"echo($preview); cube(1);", "-o out.csg"},
      {"echo($preview); cube(1);", "--render -o out.echo"},
      {"$preview = 7; echo($preview);", "-o out.echo"},
      {"a = 1; echo(a, b); module m() cube(1);", "--o out.off -Da=2;b=3 --D m()"},
      {"square(1);", "-o out.stl"},
      {"square(1);", "-o out.svg"},
      {"cube(1);", "-o out.dxf"},
      {"", "-o out.stl"},
      {"difference() { cube(1); cube(2); }", "-o out.stl"},
      {"difference() { square(1); square(2); }", "-o out.svg"},
      {"echo(1); assert(false); cube(1);", "-o out.stl"},
      {"echo(1); assert(false); cube(1);", "-o out.echo"},
      {"cube(1", "-o out.stl"},
      {"cube(1", "-o out.echo"},
      {"nothing(); cube(1);", "-o out.amf"},
      {"echo(1); nothing(); cube(1);", "-q -o out.stl"},
      {"include <twice.scad>\nuse <twice.scad>\ncube(1);", "-o out.stl"},
      {"a = 1; a = 2; cube(1);", "-o out.stl"},
      {"cube(1); square(1);", "-o out.stl"},
      {"cube(0); assign(a = 1) cube(a);", "-o out.stl --hardwarnings -D unused=1"}};
  write_scratch("twice.scad", "a = 1; a = 2;");
  for (const auto& [model, flags] : cases) {
    write_scratch("case.scad", model);
    const auto outcome = [&, line = flags + " case.scad"](Finished (*run)(const std::string&)) {
      auto finished = run(line);
      bool has_written = false;
      for (const auto& entry : fs::directory_iterator(scratch())) {
        if (entry.path().extension() == ".echo") finished.err += read_file(entry.path());
        if (entry.path().stem() == "out") has_written = fs::remove(entry.path());
      }
      return std::tuple(finished.status, has_written, gist_of(finished.err));
    };
    EXPECT_EQ(outcome(run_as_openscad), outcome(run_openscad)) << model << " with " << flags;
  }
  EXPECT_EQ(run_as_openscad("--version").err, "OpenSCAD version 2021.01\n");
}

TEST(OpenscadCommand, HardWarningsStopAtTheFirst) {
  write_scratch("hard.scad", "echo(1);\nnothing();\necho(2); cube(1);");
  const auto run = run_as_openscad("-o hard.stl --hardwarnings hard.scad");
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.err, testing::MatchesRegex("ECHO: 1\nWARNING: [^\n]* in file hard.scad, line 2\n"));
  EXPECT_FALSE(exists(scratch() / "hard.stl"));
}

TEST(OpenscadCommand, WritesEachOutputOfEachFrameWithItsPreset) {
  write_scratch("sets.json", R"({"parameterSets": {"tall": {"h": "5"}}})");
  const auto model = write_scratch("bar.scad", "h = 1; cube([1 + 2 * $t, 3, h]);");
  const auto run = run_kerf({"-o", scratch() / "bar.stl", "-o", scratch() / "bar.3mf", "--animate", "2", "-p",
                             scratch() / "sets.json", "-P", "tall", model});
  ASSERT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(read_file(scratch() / "bar00000.stl"), testing::StartsWith("solid OpenSCAD_Model\n"));
  EXPECT_EQ(finite_bounds(load_scene(scratch() / "bar00000.stl")->root).high, glm::dvec3(1, 3, 5));
  EXPECT_EQ(finite_bounds(load_scene(scratch() / "bar00001.3mf")->root).high, glm::dvec3(2, 3, 5));
}

TEST(OpenscadCommand, OpenscadReadsItsAmf) {
  write_scratch("brick.scad", "cube([1, 2, 3]);");
  write_scratch("again.scad", "import(\"brick.amf\");");
  run_as_openscad("-o brick.amf brick.scad");
  ASSERT_EQ(run_openscad("-o again.stl again.scad").status, 0);
  EXPECT_EQ(finite_bounds(load_scene(scratch() / "again.stl")->root).high, glm::dvec3(1, 2, 3));
}

TEST(OpenscadCommand, WorksInAPipe) {
  const auto run =
      Process({"sh", "-c", "echo 'cube(1);' | \"$0\" --export-format binstl -o - -", kerf_program()}).wait();
  constexpr size_t kHeader = 84, kRecord = 50;
  EXPECT_EQ(run.out.size(), kHeader + 12 * kRecord) << run.err;
}

TEST(OpenscadCommand, MakesMissingImportsAndListsDependenciesAsOpenscadDoes) {
  write_scratch("parts/in it.scad", "side = 1;");
  write_scratch("used.scad", "module m() {}");
  write_scratch("top.scad", "include <parts/in it.scad>\nuse <used.scad>\nimport(\"a;b.off\");");
  write_scratch("corner.off", "OFF\n4 4 0\n0 0 0\n1 0 0\n0 1 0\n0 0 1\n3 0 2 1\n3 0 1 3\n3 0 3 2\n3 1 2 3\n");
  const auto made = run_in_scratch({link_as_openscad(), "-m", "cp corner.off"}, "-o top.stl -d ours.d top.scad");
  ASSERT_EQ(made.status, 0) << made.err;
  run_openscad("-o top.stl -d theirs.d top.scad");
  const auto lines_of = [](const char* name) {
    auto lines = split_at('\n', read_file(scratch() / name));
    for (auto& line : lines) line.erase(line.find_last_not_of(" \\") + 1);
    return lines;
  };
  EXPECT_THAT(lines_of("ours.d"), testing::UnorderedElementsAreArray(lines_of("theirs.d")));
}

TEST(OpenscadCommand, SummaryMeasuresTheResult) {
  write_scratch("frame.scad", "difference() { square([6, 8]); translate([1, 1]) square(2); }");
  const auto summary =
      nlohmann::json::parse(run_as_openscad("-o frame.dxf --summary all --summary-file - frame.scad").out);
  const auto& geometry = summary.at("geometry");
  EXPECT_EQ(geometry.at("contours"), 2);
  EXPECT_EQ(geometry.at("area"), 44);
  EXPECT_EQ(geometry.at("bounding_box").at("size"), nlohmann::json({6, 8}));
  EXPECT_NEAR(summary.at("camera").at("distance"), 5 / std::sin(glm::radians(22.5 / 2)), 1e-9);
}

TEST(OpenscadCommand, WhatCannotBeHonoredIsNamed) {
  write_scratch("one.scad", "cube(1);");
  for (const auto& [flag, status] : {std::pair("--enable=lazy-union", 0),
                                     {"--view=scales", 0},
                                     {"--export-format=pdf", 1},
                                     {"--colorscheme=Pink", 1},
                                     {"--debug=all", 1}}) {
    const auto run = run_as_openscad(fmt::format("-o one.stl {} one.scad", flag));
    const auto halves = split_at('=', flag);
    EXPECT_EQ(run.status, status) << flag;
    EXPECT_THAT(run.err, testing::AnyOf(HasSubstr(halves[0]), HasSubstr(halves[1])));
  }
}

TEST(OpenscadCommand, SnapshotsFlagsAskForTheirRules) {
  write_scratch("rules.scad", "echo(version()[0] > 2021, $vpr, $vpd);");
  EXPECT_EQ(run_as_openscad("--backend=Manifold --camera=10,20,30,10,30,30 --export-format echo -o - rules.scad").out,
            "ECHO: true, [90, 0, 0], 10\n");
}

TEST(OpenscadCommand, KerfIsNotTakenForTheUsersOpenscad) {
  const auto run = run_kerf({"export", write_scratch("own.scad", "cube();"), "--openscad", "-o", scratch() / "own.stl"},
                            {"PATH=" + link_as_openscad().parent_path().string()});
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.err, HasSubstr("needs OpenSCAD"));
}

TEST(OpenscadCommand, PicturesAreOpenscadsPixelForPixel) {
  const Desktop desktop;
  write_scratch("solid.scad", R"(
      translate([10, 5, 3]) difference() {
        cube([20, 10, 6]);
        translate([10, 5, 3]) cylinder(r = 4, h = 10);
        #translate([18, -1, 3]) cube(5);
      }
      color("red") rotate(30) difference() { sphere(5); cube(6); }
      %translate([0, 20, 0]) cube(5);
      %color("blue") translate([10, 20, 0]) cube(5);)");
  write_scratch("flat.scad", "translate([10, 5]) difference() { square([20, 10]); translate([9, 5]) circle(3); }");
  write_scratch("mixed.scad", "cube(5); translate([9, 0, 0]) rotate([90, 0, 0]) circle(4);");
  write_scratch("posed.scad", "$vpr = [60, 10, 30]; $vpd = 80; $vpf = 40; cube([20, 10, 6]);");
  for (const std::string line :
       {"solid.scad", "solid.scad --colorscheme=Tomorrow --render", "solid.scad --camera=5,0,0,60,10,30,150 --viewall",
        "solid.scad --camera=-80,60,-70,5,0,0 --projection=o --viewall --autocenter",
        "solid.scad --camera=30,-20,25,15,5,0 --colorscheme=Sunset", "flat.scad --render",
        "mixed.scad --hardwarnings --camera=6,0,2,55,0,25,40", "posed.scad"}) {
    ASSERT_EQ(run_openscad("-o theirs.png --imgsize=240,160 " + line).status, 0);
    ASSERT_EQ(run_as_openscad("-o ours.png --imgsize=240,160 " + line).status, 0);
    const auto theirs = decode_bitmap(read_file(scratch() / "theirs.png")).texels;
    const auto ours = decode_bitmap(read_file(scratch() / "ours.png")).texels;
    ASSERT_EQ(ours.size(), theirs.size());
    EXPECT_EQ(ours[0], theirs[0]) << line;
    size_t model = 0, wrong = 0;
    for (size_t i = 0; i < ours.size(); ++i) {
      model += theirs[i] != theirs[0] ? 1 : 0;
      wrong += glm::distance(glm::vec3(ours[i]), glm::vec3(theirs[i])) > 4 ? 1 : 0;
    }
    EXPECT_LT(wrong, model / 50) << line;
  }
}

}  // namespace
}  // namespace kerf::test
