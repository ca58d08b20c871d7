#include "formats/meshes.hpp"

#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <algorithm>
#include <assimp/Importer.hpp>
#include <map>
#include <span>

#include "base/fail.hpp"
#include "base/files.hpp"
#include "formats/limits.hpp"
#include "formats/truncation.hpp"

namespace kerf {
namespace {

glm::vec3 to_glm(const aiVector3D& v) { return {v.x, v.y, v.z}; }

class ModelReader {
 public:
  ModelReader(const std::filesystem::path& file, const aiScene& source, Scene& scene)
      : file_(file.string()), extension_(extension_of(file)), source_(source), scene_(scene) {}

  SharedNode read() {
    for (const aiMesh* mesh : std::span(source_.mMeshes, source_.mNumMeshes)) parts_.push_back(read_part(*mesh));
    Node model{.name = file_};
    place(*source_.mRootNode, glm::dmat4(1), model);
    if (model.children.empty()) fail("{}: the file has no triangles", file_);
    if (left_out_ > 0) {
      scene_.warnings.push_back(fmt::format("{}: {} points and lines have no surface to draw", file_, left_out_));
    }
    return share(std::move(model));
  }

 private:
  /// Null if the part has no triangles.
  SharedNode read_part(const aiMesh& part) {
    auto mesh = std::make_shared<Mesh>(Mesh{.source = file_});
    // The normals of an STL file are those of its faces, where they are right at all.
    const bool smooth = part.HasNormals() && extension_ != ".stl";
    mesh->corners.reserve(size_t{3} * part.mNumFaces);
    for (const aiFace& face : std::span(part.mFaces, part.mNumFaces)) {
      if (face.mNumIndices != 3) {
        ++left_out_;
        continue;
      }
      for (const unsigned index : std::span(face.mIndices, 3)) {
        const auto corner = to_glm(part.mVertices[index]);
        if (!(glm::length(corner) <= limits::kMagnitude)) {
          fail("{}: triangle {}: the corner ({}, {}, {}) is not a number within {:g}", file_,
               mesh->triangle_count() + 1, corner.x, corner.y, corner.z, limits::kMagnitude);
        }
        mesh->corners.push_back(corner);
        mesh->bounds.add(corner);
        if (smooth) mesh->normals.push_back(to_glm(part.mNormals[index]));
      }
    }
    if (mesh->corners.empty()) return nullptr;
    return share({.shape = mesh, .material = material_of(part), .name = part.mName.C_Str()});
  }

  /// None where the file names none, so that the part inherits one.
  std::optional<MaterialId> material_of(const aiMesh& part) {
    const aiMaterial& source = *source_.mMaterials[part.mMaterialIndex];
    aiString name;
    source.Get(AI_MATKEY_NAME, name);
    // Assimp adds a default material to every file: by that name, or for glTF as the last one.
    const bool is_gltf = extension_ == ".gltf" || extension_ == ".glb";
    const bool is_default = is_gltf ? part.mMaterialIndex + 1 == source_.mNumMaterials
                                    : name.length == 0 || name == aiString(AI_DEFAULT_MATERIAL_NAME);
    if (is_default) return std::nullopt;
    if (const auto known = materials_.find(&source); known != materials_.end()) return known->second;

    Material material;
    const auto read_color = [&](glm::vec3& field, float most, auto... key) {
      if (aiColor3D c; source.Get(key..., c) == AI_SUCCESS) field = glm::clamp(glm::vec3(c.r, c.g, c.b), 0.0F, most);
    };
    const auto read_share = [&](float& field, auto... key) {
      if (float share = 0; source.Get(key..., share) == AI_SUCCESS) field = std::clamp(share, 0.0F, 1.0F);
    };
    read_color(material.color, 1, AI_MATKEY_COLOR_DIFFUSE);
    if (source.GetTextureCount(aiTextureType_EMISSIVE) == 0)
      read_color(material.emission, 1e9, AI_MATKEY_COLOR_EMISSIVE);
    read_share(material.metallic, AI_MATKEY_METALLIC_FACTOR);
    read_share(material.roughness, AI_MATKEY_ROUGHNESS_FACTOR);
    read_share(material.transmission, AI_MATKEY_TRANSMISSION_FACTOR);
    if (source.GetTextureCount(aiTextureType_DIFFUSE) > 0) {
      scene_.warnings.push_back(fmt::format("{}: material \"{}\": textures are not drawn", file_, name.C_Str()));
    }
    return materials_[&source] = scene_.add_material(material);
  }

  void place(const aiNode& node, const glm::dmat4& parent, Node& model) const {
    glm::dmat4 own;
    for (int i = 0; i < 16; ++i) own[i % 4][i / 4] = node.mTransformation[i / 4][i % 4];
    const auto transform = parent * own;
    if (!(glm::length(transform * glm::dvec4(1)) <= limits::kMagnitude)) {
      fail("{}: node \"{}\": the transform is not finite", file_, node.mName.C_Str());
    }
    // Scaling to nothing is how files hide a node.
    if (is_singular(transform)) {
      scene_.warnings.push_back(
          fmt::format("{}: node \"{}\" is scaled flat, and not drawn", file_, node.mName.C_Str()));
      return;
    }
    for (const unsigned index : std::span(node.mMeshes, node.mNumMeshes)) {
      if (parts_[index]) model.children.push_back(share({.children = {parts_[index]}, .transform = transform}));
    }
    for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) place(*child, transform, model);
  }

  std::string file_;
  std::string extension_;
  const aiScene& source_;
  Scene& scene_;
  std::vector<SharedNode> parts_;
  std::map<const aiMaterial*, MaterialId> materials_;
  size_t left_out_ = 0;
};

const Mesh& mesh_of(const SharedNode& placed) { return *std::get<SharedMesh>(placed->children.front()->shape); }

}  // namespace

bool is_mesh_extension(std::string_view extension) {
  return has_y_up(extension) || extension == ".stl" || extension == ".ply" || extension == ".3mf";
}

bool has_y_up(std::string_view extension) { return extension == ".obj" || extension == ".gltf" || extension == ".glb"; }

SharedNode read_mesh_file(const std::filesystem::path& file, Scene& scene) {
  require_complete(file);
  Assimp::Importer importer;
  const aiScene* source = importer.ReadFile(file.string(), aiProcess_Triangulate | aiProcess_ValidateDataStructure);
  if (source == nullptr) fail("{}: {}", file.string(), importer.GetErrorString());
  return ModelReader(file, *source, scene).read();
}

SharedNode as_operand(const SharedNode& model) {
  if (std::ranges::all_of(model->children, is_closed, mesh_of)) return model;
  auto whole = std::make_shared<Mesh>(Mesh{.source = model->name});
  for (const auto& placed : model->children) {
    for (const auto& corner : mesh_of(placed).corners) {
      whole->bounds.add(whole->corners.emplace_back(placed->transform * glm::dvec4(corner, 1)));
    }
  }
  require_closed(*whole);
  return share({.shape = whole, .name = model->name});
}

}  // namespace kerf
