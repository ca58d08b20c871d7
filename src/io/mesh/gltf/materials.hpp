#pragma once

#include "io/mesh/gltf/document.hpp"

namespace kerf::meshes {

struct GltfMaterial {
  Material material;
  std::vector<size_t> uv_sets;  ///< The n of each TEXCOORD_n that it uses. A texture's `uv_set` is an index into these.
  bool uses_alpha = false;
};

/// Reads each material and each image once, when it is first used.
class GltfMaterials {
 public:
  explicit GltfMaterials(GltfDocument& document) : document_(document) {}

  /// One that cannot be read is plain, with a warning.
  const GltfMaterial& at(const JsonValue& reference);

 private:
  class Converter;

  std::shared_ptr<const Bitmap> bitmap_of(const JsonValue& image_reference);
  /// In every channel, the roughness that a glossiness in the alpha channel gives.
  std::shared_ptr<const Bitmap> roughness_from_glossiness(const Bitmap& bitmap, float factor);

  GltfDocument& document_;
  std::map<size_t, GltfMaterial> materials_;
  std::map<size_t, std::shared_ptr<const Bitmap>> bitmaps_;
  std::map<std::pair<const Bitmap*, float>, std::shared_ptr<const Bitmap>> roughnesses_;
};

}  // namespace kerf::meshes
