#pragma once

#include <map>

#include "io/mesh/import.hpp"

namespace kerf::meshes {

/// Reads a model's images, each once.
class TextureReader {
 public:
  TextureReader(const Source& source, const aiScene& imported) : source_(source), imported_(imported) {}

  /// With no bitmap if the material has no such texture, or if that cannot be read: then there is a warning.
  Texture read(const aiMaterial& material, aiTextureType type, int channel = 0);

 private:
  std::shared_ptr<const Bitmap> bitmap_named(const std::string& name);
  [[nodiscard]] std::filesystem::path path_of(const std::string& name) const;

  const Source& source_;
  const aiScene& imported_;
  std::map<std::string, std::shared_ptr<const Bitmap>> bitmaps_;
};

}  // namespace kerf::meshes
