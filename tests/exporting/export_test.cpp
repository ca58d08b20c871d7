#include "exporting/export.hpp"

#include <numbers>

#include "support/scratch.hpp"
#include "support/shapes.hpp"
#include "util/files.hpp"

namespace kerf::test {
namespace {

using testing::HasSubstr;

TEST(ExportedFile, MayBeTooLargeToBeDrawn) {
  const auto model = write_scratch("vast.scad", "scale(1e15) difference() { cube(100); cube(50); }");
  EXPECT_NEAR(export_files({.file = model}, {scratch() / "vast.stl"})->volume / 1e45, 875'000, 1);
  EXPECT_THAT(error_of([&] { load_scene(model); }), HasSubstr("past the limit"));
}

TEST(ExportedFile, KeepsWhatIsLeftBetweenHugeOutlines) {
  const auto model = write_scratch("left.scad", R"(linear_extrude(1) difference() {
    square(5e8, true); offset(delta = 1) difference() { square(1e9, true); square(10, true); } })");
  EXPECT_NEAR(export_files({.file = model}, {scratch() / "left.stl"})->volume, 64, 1e-4);
}

TEST(ExportedFile, KeepsWhatIsLeftByHugeMeshes) {
  const auto volume_of = [](const std::string& model) {
    return export_files({.file = write_scratch("left.scad", model)}, {scratch() / "left.stl"})->volume;
  };
  EXPECT_NEAR(volume_of(R"(difference() { cube(5e9, true);
    minkowski() { difference() { cube(1e10, true); cube(10, true); } cube(2, true); } })"),
              512, 1e-3);
  EXPECT_NEAR(volume_of(R"(intersection() { cube(10);
    polyhedron([for (x = [0, 4], y = [0, 5], z = [-1e10, 1e10]) [x, y, z]],
               [[7, 5, 1, 3], [2, 0, 4, 6], [5, 4, 0, 1], [3, 2, 6, 7], [5, 7, 6, 4], [0, 2, 3, 1]]); })"),
              200, 1e-3);
}

TEST(ExportedFile, OfASceneLeavesOutItsFloorAndFollowsTheTolerance) {
  const auto scene =
      write_scratch("ball.json", scene_text(R"({"type": "plane", "name": "floor"}, {"type": "sphere", "radius": 3})"));
  std::vector<std::string> said;
  const auto volume_within = [&](double tolerance) {
    const ExportRequest request{
        .file = scene, .tolerance = tolerance, .on_message = [&](const auto& text) { said.push_back(text.text); }};
    return export_files(request, {scratch() / "ball.stl"}).value().volume;
  };
  // The ball's volume and area are both 36 pi.
  for (const double tolerance : {0.1, 0.002}) {
    const double lost = 1 - volume_within(tolerance) / (36 * std::numbers::pi);
    EXPECT_THAT(lost, testing::AllOf(testing::Lt(tolerance), testing::Gt(tolerance / 4)));
  }
  EXPECT_THAT(said, testing::Each("floor is unbounded, and is left out"));
  EXPECT_THAT(error_of([&] { export_files({.file = scene}, {scratch() / "ball.csg"}); }),
              HasSubstr("only an OpenSCAD model"));
}

TEST(ExportedFile, KeepsAThinBodyThatIsFarFromAnother) {
  const auto model = write_scratch("apart.scad", "cube(10); translate([1e6, 1e6, 0]) cube([10, 10, 0.125]);");
  const auto report = export_files({.file = model}, {scratch() / "apart.stl"}).value();
  EXPECT_NEAR(report.volume, 1012.5, 1e-3);
  EXPECT_EQ(report.bodies, 2);
}

TEST(ExportedFile, IsNotBlurredByACutterThatIsFarAway) {
  const auto model =
      write_scratch("m.scad", "difference() { cube(10); cube([5, 5, 0.25]); translate([1e9, 0, 0]) cube(1); }");
  EXPECT_NEAR(export_files({.file = model}, {scratch() / "m.stl"}).value().volume, 993.75, 1e-4);
}

TEST(ExportedFile, KeepsMapCoordinatesUnlessItsFormatCannot) {
  const auto model = write_scratch("far.scad", "translate([500000.3, 5400000.7, 0]) cube([2.3, 1.2, 0.6]);");
  for (const std::string name : {"far.obj", "far.off", "far.ply", "far.3mf"}) {
    export_files({.file = model}, {scratch() / name});
    const auto bounds = finite_bounds(load_scene(scratch() / name)->root);
    EXPECT_LT(glm::distance(bounds.high, glm::dvec3(500002.6, 5400001.9, 0.6)), 1e-5) << name;
  }
  EXPECT_THAT(error_of([&] {
                export_files({.file = model}, {scratch() / "kept.obj", scratch() / "far.stl"});
              }),
              HasSubstr("another format than STL"));
  EXPECT_FALSE(std::filesystem::exists(scratch() / "kept.obj"));
}

}  // namespace
}  // namespace kerf::test
