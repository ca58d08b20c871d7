#pragma once

#include "io/mesh/threemf/properties.hpp"
#include "io/mesh/threemf/slice_stack.hpp"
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

  /// `project` must outlive this.
  ModelPart(const Source& source, Archive& package, const SlicerProject& project, const std::string& name);

  [[nodiscard]] const XmlFile& xml() const { return *xml_; }
  [[nodiscard]] double millimeters_per_unit() const;
  [[nodiscard]] const std::map<size_t, pugi::xml_node>& objects() const { return objects_; }

  /// Each object is read once for each filament that it is printed in. With filament 0 a slicer's colors and paint are
  /// left out. `settings` may be null.
  const std::vector<Piece>& read_pieces(pugi::xml_node object, const SlicerObject* settings, size_t filament);
  /// The same for an object that is given as slices.
  const std::vector<Piece>& read_sliced_pieces(pugi::xml_node object, const PartFinder& find_part);

 private:
  /// What triangles must share to have one material: textures and display properties.
  using Finish = std::pair<std::array<const Texture*, 2>, const Material*>;
  /// A mesh for each volume, and in it for each finish and for what has no property.
  using Meshes = std::map<std::tuple<size_t, bool, Finish>, std::pair<size_t, Mesh>>;
  using Volumes = std::map<size_t, SlicerVolume>;  ///< By first triangle, each with its filament filled in.
  using CornerLooks = std::array<CornerLook, 3>;

  [[nodiscard]] std::vector<glm::dvec3> read_vertices(pugi::xml_node mesh) const;
  Meshes read_triangles(pugi::xml_node object, const Volumes& volumes);
  std::optional<CornerLooks> read_looks(pugi::xml_node object, pugi::xml_node triangle);
  /// The paint comes first, then the triangle's own property, and then its volume's filament.
  std::optional<CornerLooks> choose_looks(const std::optional<CornerLooks>& own, size_t paint, size_t filament);
  Piece make_piece(Mesh mesh, const Finish& finish, const SlicerVolume& volume);
  MaterialId material_for(Mesh& mesh, const Finish& finish);
  void warn_of_extensions() const;

  const Source& source_;
  const SlicerProject& project_;
  std::unique_ptr<XmlFile> xml_;
  Properties properties_;
  std::map<size_t, pugi::xml_node> objects_;
  bool has_missed_color_ = false;
  std::map<std::pair<pugi::xml_node, size_t>, std::vector<Piece>> pieces_;  ///< By object and filament.
  std::map<std::tuple<Finish, bool, float, float, float>, MaterialId> materials_;
};

}  // namespace kerf::meshes
