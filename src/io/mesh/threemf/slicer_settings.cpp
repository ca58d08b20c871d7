#include "io/mesh/threemf/slicer_settings.hpp"

namespace kerf::meshes {
namespace {

std::string setting_of(pugi::xml_node node, const char* key) {
  return node.find_child_by_attribute("metadata", "key", key).attribute("value").value();
}

SlicerVolume volume_of(pugi::xml_node node, std::string_view kind) {
  using enum SlicerVolume::Role;
  const bool is_part =
      (kind.empty() && setting_of(node, "modifier") != "1") || kind == "ModelPart" || kind == "normal_part";
  return {is_part                                               ? part
          : kind == "NegativeVolume" || kind == "negative_part" ? negative
                                                                : helper,
          setting_of(node, "name")};
}

}  // namespace

std::map<size_t, SlicerObject> read_slicer_settings(Package& package) {
  std::map<size_t, SlicerObject> objects;
  for (const char* part : {"/Metadata/Slic3r_PE_model.config", "/Metadata/model_settings.config"}) {
    if (!package.has(part)) continue;
    const auto xml = package.read_xml(part);
    for (const auto node : xml->root().children("object")) {
      auto& object = objects[xml->index(node, "id")];
      object.name = setting_of(node, "name");
      for (const auto volume : node.children("volume"))
        object.by_first_triangle[xml->index(volume, "firstid")] = volume_of(volume, setting_of(volume, "volume_type"));
      for (const auto volume : node.children("part"))
        object.by_component[xml->index(volume, "id")] = volume_of(volume, attribute_of(volume, "subtype"));
    }
  }
  return objects;
}

}  // namespace kerf::meshes
