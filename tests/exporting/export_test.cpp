// Exported files, as Assimp reads them.
#include "exporting/export.hpp"

#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <assimp/Importer.hpp>
#include <nlohmann/json.hpp>
#include <numbers>

#include "io/mesh/archive.hpp"
#include "support/scratch.hpp"
#include "support/shapes.hpp"
#include "util/files.hpp"

namespace kerf::test {
namespace {

using testing::DoubleNear;
using testing::HasSubstr;

/// One for each material.
std::vector<double> volumes_by_assimp(const std::filesystem::path& file) {
  Assimp::Importer importer;
  const auto* scene = importer.ReadFile(file.string(), aiProcess_PreTransformVertices);
  if (scene == nullptr) throw Error(importer.GetErrorString());
  std::vector<double> volumes;
  for (const auto* mesh : std::span(scene->mMeshes, scene->mNumMeshes)) {
    auto& volume = volumes.emplace_back();
    for (const auto& face : std::span(mesh->mFaces, mesh->mNumFaces)) {
      const auto corner = [&](int i) {
        const auto& vertex = mesh->mVertices[face.mIndices[i]];
        return glm::dvec3(vertex.x, vertex.y, vertex.z);
      };
      volume += glm::dot(corner(0), glm::cross(corner(1), corner(2))) / 6;
    }
  }
  return volumes;
}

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

TEST(ExportedFile, HasTheSolidInEveryFormatWithNoOpenscad) {
  const auto model = write_scratch("a & b.scad", "difference() { cube([10, 20, 5]); translate([2, 2, 1]) cube(4); }");
  for (const std::string extension : {".stl", ".3mf", ".obj", ".off", ".ply", ".glb"}) {
    const auto file = scratch() / ("part" + extension);
    const auto run = run_kerf({"export", model, "-o", file, "--json"}, {"PATH="});
    ASSERT_EQ(run.status, 0) << run.err;
    EXPECT_EQ(nlohmann::json::parse(run.out), (nlohmann::json{{"triangles", 28}, {"volume", 936}, {"bodies", 1}}));
    EXPECT_NEAR(volumes_by_assimp(file).at(0) * (extension == ".glb" ? 1e9 : 1), 936, 1e-2) << extension;
    EXPECT_NEAR(export_files({.file = file}, {scratch() / "again.stl"}).value().volume, 936, 1e-2) << extension;
  }
  // kerf's own GLB comes back in millimeters, with Z up.
  export_files({.file = scratch() / "part.glb"}, {scratch() / "back.stl"});
  expect_shots(*load_scene(scratch() / "back.stl"), {{{3, 3, 9}, -kZ, 8}, {{9, 19, 9}, -kZ, 4}}, 1e-4);
}

TEST(ExportedFile, HasAVolumeForEachColorAndTheLaterOneHolds) {
  const auto model = write_scratch("two.scad", R"(module base() color("red") cube(10);
      module peg() color("blue") translate([8, 0, 0]) cube(4);
      difference() { union() { base(); peg(); } color("green") translate([11, -1, -1]) cube(9); })");
  export_files({.file = model}, {scratch() / "two.3mf", scratch() / "two.glb"});
  EXPECT_THAT(volumes_by_assimp(scratch() / "two.3mf"), testing::ElementsAre(DoubleNear(968 + 48, 1e-3)));
  EXPECT_THAT(volumes_by_assimp(scratch() / "two.glb"),
              testing::ElementsAre(DoubleNear(968e-9, 1e-12), DoubleNear(48e-9, 1e-12)));
  EXPECT_THAT(meshes::Archive(scratch() / "two.3mf", "a 3MF file").read("/Metadata/Slic3r_PE_model.config"),
              HasSubstr("value=\"peg #0000FF\"/>\n<metadata type=\"volume\" key=\"extruder\" value=\"2\"/>"));
  const auto reopened = load_scene(scratch() / "two.3mf");
  EXPECT_THAT(texts_of(reopened->warnings), testing::IsEmpty());
  EXPECT_LT(glm::distance(reopened->materials.back().color, glm::vec3(0, 0, 1)), 1e-5);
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
