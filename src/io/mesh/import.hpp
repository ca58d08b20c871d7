#pragma once

#include <assimp/scene.h>

#include <filesystem>
#include <memory>
#include <string>

#include "scene/scene.hpp"

namespace kerf::meshes {

/// A mesh file that is being read into a scene.
struct Source {
  std::filesystem::path file;
  std::string extension;
  const LoadOptions& options;
  Scene& scene;

  [[nodiscard]] bool is_gltf() const { return extension == ".gltf" || extension == ".glb"; }
  /// Adds a warning, unless it is a repeat.
  void warn(std::string_view message) const;
};

/// The file as Assimp reads it, with its polygons cut into triangles and every index checked.
std::shared_ptr<const aiScene> import_file(const Source& source);

}  // namespace kerf::meshes
