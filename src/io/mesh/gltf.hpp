#pragma once

#include <memory>
#include <nlohmann/json_fwd.hpp>

#include "io/mesh/import.hpp"

namespace kerf::meshes {

/// What a glTF 2 file holds that Assimp drops, or reads differently from one release to the next. For any other
/// file it holds nothing.
class GltfExtras {
 public:
  explicit GltfExtras(const Source& source);

  /// Applies the emissive strength and the specular factor to a material that Assimp has read.
  void complete(const std::string& name, Material& material) const;

  /// Gives the scene the file's lights, and its first camera, with its target at the distance of the center of
  /// `subject`.
  void add_camera_and_lights(const Bounds& subject) const;

 private:
  void add_node(const nlohmann::json& node, const glm::dmat4& parent, const Bounds& subject) const;

  const Source& source_;
  std::shared_ptr<const nlohmann::json> document_;
};

}  // namespace kerf::meshes
