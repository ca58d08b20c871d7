#include "io/mesh/model.hpp"

#include <algorithm>
#include <glm/gtc/color_space.hpp>
#include <span>

#include "io/mesh/materials.hpp"
#include "scene/limits.hpp"
#include "util/fail.hpp"
#include "util/files.hpp"

namespace kerf::meshes {
namespace {

glm::vec3 to_glm(const aiVector3D& v) { return {v.x, v.y, v.z}; }

class ModelReader {
 public:
  explicit ModelReader(const Source& source)
      : source_(source),
        file_(source.file.string()),
        imported_(import_file(source)),
        extras_(source),
        materials_(source, *imported_, extras_) {}

  NodePtr read() {
    for (const aiMesh* mesh : std::span(imported_->mMeshes, imported_->mNumMeshes)) parts_.push_back(read_part(*mesh));
    Node model{.name = file_};
    if (imported_->mRootNode != nullptr) add_node(*imported_->mRootNode, glm::dmat4(1), model);
    if (model.children.empty() && infinite_ == 0) {
      fail("{}: the file has no triangles{}", file_,
           imported_->HasMeshes() ? ", only points or lines" : ", or its text is not UTF-8");
    }
    if (flat_ > 0) source_.warn(fmt::format("{} points and lines have no surface to draw", flat_));
    if (infinite_ > 0) source_.warn(fmt::format("{} triangles reach to infinity, and are not drawn", infinite_));

    // A file's order means nothing, but where glass overlaps the later object wins, so inner objects go last.
    std::ranges::stable_sort(model.children, std::greater(),
                             [](const NodePtr& placed) { return glm::length(finite_bounds(*placed).size()); });
    if (!model.children.empty()) extras_.add_camera_and_lights(finite_bounds(model));
    return make_node(std::move(model));
  }

 private:
  /// Null if the part has no triangles.
  NodePtr read_part(const aiMesh& part) {
    if (!part.HasFaces()) return nullptr;
    const auto material = materials_.material_of(part);
    const Material& properties = source_.scene.materials[material.value_or(kDefaultMaterial)];
    auto mesh = std::make_shared<Mesh>(Mesh{.source = file_});
    mesh->corners.reserve(size_t{3} * part.mNumFaces);
    for (const aiFace& face : std::span(part.mFaces, part.mNumFaces)) {
      throw_if_stopped(source_.options.stop);
      const std::span indices(face.mIndices, face.mNumIndices);
      const auto is_infinite = [&](unsigned index) { return glm::any(glm::isinf(to_glm(part.mVertices[index]))); };
      if (indices.size() != 3) {
        ++flat_;
      } else if (std::ranges::any_of(indices, is_infinite)) {
        ++infinite_;
      } else {
        for (const unsigned index : indices) add_corner(part, index, properties, *mesh);
      }
    }
    if (mesh->corners.empty()) return nullptr;
    return make_node({.shape = mesh, .material = material, .name = part.mName.C_Str()});
  }

  void add_corner(const aiMesh& part, unsigned index, const Material& material, Mesh& mesh) const {
    const auto corner = to_glm(part.mVertices[index]);
    if (!(glm::length(corner) <= limits::kMagnitude)) {
      fail("{}: triangle {}: the corner ({}, {}, {}) is not a number within {:g}", file_, mesh.triangle_count() + 1,
           corner.x, corner.y, corner.z, limits::kMagnitude);
    }
    mesh.corners.push_back(corner);
    mesh.bounds.add(corner);
    // The normals of an STL file are those of its faces, where they are right at all.
    if (part.HasNormals() && source_.extension != ".stl") mesh.normals.push_back(to_glm(part.mNormals[index]));
    if (material.maps) {
      // Assimp's V runs upwards.
      const auto& first = part.mTextureCoords[0][index];
      const auto& second = part.HasTextureCoords(1) ? part.mTextureCoords[1][index] : first;
      mesh.uvs.emplace_back(first.x, 1 - first.y, second.x, 1 - second.y);
    }
    if (material.vertex_colors) {
      const auto& source_value = part.mColors[0][index];
      const auto color = glm::clamp(glm::vec3(source_value.r, source_value.g, source_value.b), 0.0F, 1.0F);
      mesh.colors.push_back(source_.is_gltf() ? color : glm::convertSRGBToLinear(color));
    }
  }

  void add_node(const aiNode& node, const glm::dmat4& parent, Node& model) const {
    glm::dmat4 own;
    for (int i = 0; i < 16; ++i) own[i % 4][i / 4] = node.mTransformation[i / 4][i % 4];
    const auto transform = parent * own;
    if (!(glm::length(transform * glm::dvec4(1)) <= limits::kMagnitude)) {
      fail("{}: node \"{}\": the transform is not finite", file_, node.mName.C_Str());
    }
    // Scaling to nothing is how files hide a node.
    if (is_singular(transform))
      return source_.warn(fmt::format("node \"{}\" is scaled flat, and not drawn", node.mName.C_Str()));
    for (const unsigned index : std::span(node.mMeshes, node.mNumMeshes)) {
      if (index >= parts_.size()) fail("{}: node \"{}\" names a mesh that is not there", file_, node.mName.C_Str());
      if (parts_[index]) model.children.push_back(make_node({.children = {parts_[index]}, .transform = transform}));
    }
    for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) add_node(*child, transform, model);
  }

  const Source& source_;
  std::string file_;
  std::shared_ptr<const aiScene> imported_;
  GltfExtras extras_;
  MaterialReader materials_;
  std::vector<NodePtr> parts_;
  size_t flat_ = 0;
  size_t infinite_ = 0;
};

const Mesh& mesh_of(const NodePtr& placed) { return *std::get<MeshPtr>(placed->children.front()->shape); }

}  // namespace

bool is_mesh_extension(std::string_view extension) {
  return has_y_up(extension) || extension == ".stl" || extension == ".ply" || extension == ".3mf";
}

bool has_y_up(std::string_view extension) { return extension == ".obj" || extension == ".gltf" || extension == ".glb"; }

NodePtr read_model(const std::filesystem::path& file, const LoadOptions& options, Scene& scene) {
  const Source source{file, extension_of(file), options, scene};
  return ModelReader(source).read();
}

NodePtr as_operand(const NodePtr& model) {
  if (std::ranges::all_of(model->children, is_closed, mesh_of)) return model;
  auto whole = std::make_shared<Mesh>(Mesh{.source = model->name});
  for (const auto& placed : model->children) {
    for (const auto& corner : mesh_of(placed).corners) {
      whole->bounds.add(whole->corners.emplace_back(placed->transform * glm::dvec4(corner, 1)));
    }
  }
  require_closed(*whole);
  return make_node({.shape = whole, .name = model->name});
}

}  // namespace kerf::meshes
