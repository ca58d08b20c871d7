#pragma once

#include "io/mesh/threemf/properties.hpp"
#include "io/mesh/threemf/slicer_settings.hpp"

namespace kerf::meshes {

/// One `.model` part of a package: its objects, and their meshes.
class ModelPart {
 public:
  /// Triangles that have one role and one material.
  struct Piece {
    NodePtr node;
    SlicerVolume::Role role;
  };

  ModelPart(const Source& source, Package& package, const std::string& name);

  [[nodiscard]] const XmlPart& xml() const { return *xml_; }
  [[nodiscard]] double millimeters_per_unit() const;
  [[nodiscard]] const std::map<size_t, pugi::xml_node>& objects() const { return objects_; }

  /// Each object is read once. `settings` may be null.
  const std::vector<Piece>& pieces_of(pugi::xml_node object, const SlicerObject* settings);

 private:
  /// What triangles must share to have one material: textures and display properties.
  using Finish = std::pair<std::array<const Texture*, 2>, const Material*>;
  /// A mesh for each volume, and in it for each finish and for what has no property.
  using Meshes = std::map<std::tuple<size_t, bool, Finish>, std::pair<size_t, Mesh>>;

  Meshes read_triangles(pugi::xml_node object, const std::map<size_t, SlicerVolume>& volumes);
  MaterialId material_for(Mesh& mesh, const Finish& finish);
  void warn_of_extensions() const;

  const Source& source_;
  std::unique_ptr<XmlPart> xml_;
  Properties properties_;
  std::map<size_t, pugi::xml_node> objects_;
  std::map<pugi::xml_node, std::vector<Piece>> pieces_;
  std::map<std::tuple<Finish, bool, float, float, float>, MaterialId> materials_;
};

}  // namespace kerf::meshes
