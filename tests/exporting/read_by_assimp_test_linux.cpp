// Exported files, as Assimp reads them.
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <assimp/Importer.hpp>
#include <nlohmann/json.hpp>

#include "exporting/export.hpp"
#include "io/mesh/archive.hpp"
#include "support/scratch.hpp"
#include "support/shapes.hpp"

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

TEST(ReadByAssimp, HasTheSolidInEveryFormatWithNoOpenscad) {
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

TEST(ReadByAssimp, HasAVolumeForEachColorAndTheLaterOneHolds) {
  const auto model = write_scratch("two.scad", R"(module base() color("red") cube(10);
      module peg() color("blue") translate([8, 0, 0]) cube(4);
      difference() { union() { base(); peg(); } color("green") translate([11, -1, -1]) cube(9); })");
  ASSERT_EQ(run_kerf({"export", model, "-o", scratch() / "two.3mf", "-o", scratch() / "two.glb"}).status, 0);
  EXPECT_THAT(volumes_by_assimp(scratch() / "two.3mf"), testing::ElementsAre(DoubleNear(968 + 48, 1e-3)));
  EXPECT_THAT(volumes_by_assimp(scratch() / "two.glb"),
              testing::ElementsAre(DoubleNear(968e-9, 1e-12), DoubleNear(48e-9, 1e-12)));
  EXPECT_THAT(meshes::Archive(scratch() / "two.3mf", "a 3MF file").read("/Metadata/Slic3r_PE_model.config"),
              HasSubstr("value=\"peg #0000FF\"/>\n<metadata type=\"volume\" key=\"extruder\" value=\"2\"/>"));
  const auto reopened = load_scene(scratch() / "two.3mf");
  EXPECT_THAT(texts_of(reopened->warnings), testing::IsEmpty());
  EXPECT_LT(glm::distance(reopened->materials.back().color, glm::vec3(0, 0, 1)), 1e-5);
}

}  // namespace
}  // namespace kerf::test
