#pragma once

#include <map>
#include <optional>
#include <tuple>

#include "io/mesh/gltf.hpp"
#include "io/mesh/textures.hpp"

namespace kerf::meshes {

/// Adds the materials that a model's parts use to the scene.
class MaterialReader {
 public:
  MaterialReader(const Source& source, const aiScene& imported, const GltfExtras& extras)
      : source_(source), imported_(imported), extras_(extras), textures_(source, imported) {}

  /// None where the file names none, so that the part inherits one.
  std::optional<MaterialId> material_of(const aiMesh& part);

 private:
  [[nodiscard]] bool is_default(unsigned index) const;
  Material read(const aiMaterial& source_value);
  void read_gltf(const aiMaterial& source_value, Material& material, MaterialTextures& maps);
  void read_mtl(const aiMaterial& source_value, Material& material, MaterialTextures& maps);

  const Source& source_;
  const aiScene& imported_;
  const GltfExtras& extras_;
  TextureReader textures_;
  std::map<std::tuple<unsigned, bool, bool>, MaterialId> known_;
};

}  // namespace kerf::meshes
