// Assimp's sample files, beside Assimp.
#include <assimp/scene.h>

#include <assimp/Importer.hpp>
#include <set>

#include "compile/defaults.hpp"
#include "io/mesh/model.hpp"
#include "render/renderer.hpp"
#include "support/scratch.hpp"
#include "support/studio.hpp"
#include "util/files.hpp"

namespace kerf::test {
namespace {

using testing::HasSubstr;

/// Where the mesh's bones, if it has any, put its vertices.
std::vector<aiVector3D> posed_vertices(const aiScene& scene, const aiMesh& mesh) {
  if (!mesh.HasBones()) return {mesh.mVertices, mesh.mVertices + mesh.mNumVertices};
  std::vector<aiVector3D> posed(mesh.mNumVertices);
  for (const aiBone* bone : std::span(mesh.mBones, mesh.mNumBones)) {
    aiMatrix4x4 pose = bone->mOffsetMatrix;
    for (const aiNode* node = scene.mRootNode->FindNode(bone->mName); node != nullptr; node = node->mParent)
      pose = node->mTransformation * pose;
    for (const auto& weight : std::span(bone->mWeights, bone->mNumWeights))
      posed[weight.mVertexId] += weight.mWeight * (pose * mesh.mVertices[weight.mVertexId]);
  }
  return posed;
}

/// The area of the faces that Assimp finds, with each mesh counted once. None if it refuses the file.
/// Assimp 5.4 triangulates concave polygons wrongly, so a face's area is the length of its vector area.
double area_by_assimp(const std::filesystem::path& file) {
  Assimp::Importer importer;
  const aiScene* scene = importer.ReadFile(file, 0);
  double area = 0;
  for (unsigned i = 0; scene != nullptr && i < scene->mNumMeshes; ++i) {
    const aiMesh& mesh = *scene->mMeshes[i];
    const auto vertices = posed_vertices(*scene, mesh);
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
      const auto edge = [&](unsigned to) { return vertices[face.mIndices[to]] - vertices[face.mIndices[0]]; };
      aiVector3D sum;
      for (unsigned corner = 2; corner < face.mNumIndices; ++corner) sum += edge(corner - 1) ^ edge(corner);
      area += sum.Length() / 2;
    }
  }
  return area;
}

double area_of_meshes(const Scene& scene) {
  std::set<MeshPtr> meshes;
  for (const auto& placed : scene.root.children.at(0)->children)
    meshes.insert(std::get<MeshPtr>(placed->children.at(0)->shape));
  double area = 0;
  for (const auto& mesh : meshes) {
    const auto& corners = mesh->corners;
    for (size_t i = 0; i < corners.size(); i += 3)
      area += glm::length(glm::cross(corners[i + 1] - corners[i], corners[i + 2] - corners[i])) / 2;
  }
  return area;
}

TEST(AssimpsModels, EachThatAssimpOpensHasTheSameAreaAndRenders) {
  // One renderer keeps its program from model to model.
  Renderer renderer(open_devices(""), compile_scene(with_defaults(*studio(kFloor, ""), 1)), {});
  int rendered = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator("/usr/share/assimp/models")) {
    const auto& file = entry.path();
    if (!meshes::is_mesh_extension(extension_of(file))) continue;
    // Assimp 5.2 would allocate all that this one's header claims.
    const double area = file.filename() == "OutOfMemory.off" ? 0 : area_by_assimp(file);
    if (area == 0) {
      EXPECT_THAT(error_of([&] { load_scene(file); }), testing::AnyOf("no error", HasSubstr(file.string() + ":")));
      continue;
    }
    const auto scene = load_scene(file);
    // Of an AMF mesh of two volumes, Assimp 5.2 keeps one.
    const auto amf = extension_of(file) == ".amf" ? read_file(file) : "";
    if (std::isfinite(area) && amf.find("<volume") == amf.rfind("<volume")) {
      EXPECT_NEAR(area_of_meshes(*scene), area, 1e-3 * area) << file;
    }
    const auto stage = with_defaults(*scene, 1);
    renderer.set_scene(compile_scene(stage));
    Picture picture{.size = {16, 16}};
    renderer.accumulate(view_of(stage, {.size = picture.size}), {2});
    renderer.read_radiance(picture);
    EXPECT_GT(mean_radiance(picture).g, 0.01) << file;
    ++rendered;
  }
  EXPECT_GT(rendered, 50);
}

}  // namespace
}  // namespace kerf::test
