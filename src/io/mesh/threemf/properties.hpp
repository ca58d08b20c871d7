// The colors and textures of the 3MF core specification and its materials extension.
#pragma once

#include <map>

#include "io/mesh/archive.hpp"
#include "io/mesh/source.hpp"

namespace kerf::meshes {

/// What a property gives one corner of a triangle.
struct CornerLook {
  glm::vec4 color{1};                        ///< Linear. The textures lie over it.
  std::array<const Texture*, 2> textures{};  ///< From the bottom up.
  glm::vec4 uvs{0};                          ///< Of the two.
  const Material* display = nullptr;         ///< Its display properties, if it has any.
};

/// The property groups of one model part.
class Properties {
 public:
  Properties(const Source& source, Archive& package, const XmlFile& xml, double millimeters_per_unit);

  /// Property `index` of the group that `pid` names. `user` is for messages.
  CornerLook look_of(size_t pid, size_t index, pugi::xml_node user);

 private:
  using Group = std::vector<CornerLook>;

  Group read_group(pugi::xml_node group);
  Group read_composites(pugi::xml_node group);
  Group read_layers(pugi::xml_node group);
  CornerLook layered(CornerLook under, const CornerLook& over, bool multiplies);
  void read_display_properties(pugi::xml_node group);
  /// Of item `index` of a group, which it or the group names.
  const Material* display_of(pugi::xml_node group, pugi::xml_node item, size_t index);
  glm::vec4 color_of(pugi::xml_node node, const char* attribute) const;
  void read_texture(pugi::xml_node node);

  const Source& source_;
  Archive& package_;
  const XmlFile& xml_;
  double millimeters_per_unit_;
  bool has_missed_group_ = false;
  std::map<size_t, Group> groups_;
  std::map<size_t, Texture> textures_;
  std::map<std::tuple<const Texture*, int, bool>, Texture> layers_;  ///< By texture, set of UVs and `covers`.
  std::map<size_t, std::vector<Material>> displays_;
};

}  // namespace kerf::meshes
