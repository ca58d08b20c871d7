// From glTF's meshes to kerf's, in the pose that the file stores.
#pragma once

#include "io/mesh/gltf/materials.hpp"
#include "io/mesh/model_builder.hpp"

namespace kerf::meshes {

struct Pose {
  std::vector<float> morph_weights;
  std::vector<glm::dmat4> joints;  ///< From the bind pose to the world. Empty without a skin.
};

class PrimitiveReader {
 public:
  PrimitiveReader(GltfDocument& document, ModelBuilder& builder)
      : document_(document), builder_(builder), materials_(document) {}

  /// A node that holds the primitive's mesh and material. The mesh is empty for points and lines.
  NodePtr read(const JsonValue& primitive, const Pose& pose, const std::string& name);

 private:
  /// Whether a mesh has UVs, colors, and colors that are not opaque.
  using Attributes = std::array<bool, 3>;

  void add_triangles(Mesh& mesh, const Vertices& vertices, const std::vector<std::uint32_t>& indices, size_t mode,
                     const std::string& name);
  std::optional<MaterialId> material_for(const GltfMaterial* stated, const Vertices& vertices, const std::string& name);

  GltfDocument& document_;
  ModelBuilder& builder_;
  GltfMaterials materials_;
  std::map<std::pair<const GltfMaterial*, Attributes>, MaterialId> material_ids_;
};

}  // namespace kerf::meshes
