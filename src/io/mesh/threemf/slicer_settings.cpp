#include "io/mesh/threemf/slicer_settings.hpp"

#include <charconv>
#include <nlohmann/json.hpp>
#include <sstream>

#include "io/colors.hpp"
#include "io/json/value.hpp"
#include "io/mesh/model_builder.hpp"

namespace kerf::meshes {
namespace {

std::string setting_of(pugi::xml_node node, const char* key) {
  return node.find_child_by_attribute("metadata", "key", key).attribute("value").value();
}

/// Zero if it names none.
size_t read_filament_number(pugi::xml_node node) {
  const auto text = setting_of(node, "extruder");
  size_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

SlicerVolume volume_of(pugi::xml_node node, std::string_view kind) {
  using enum SlicerVolume::Role;
  const bool is_part =
      (kind.empty() && setting_of(node, "modifier") != "1") || kind == "ModelPart" || kind == "normal_part";
  return {is_part                                               ? part
          : kind == "NegativeVolume" || kind == "negative_part" ? negative
                                                                : helper,
          setting_of(node, "name"), read_filament_number(node)};
}

void read_slicer_objects(const XmlFile& xml, SlicerProject& project) {
  for (const auto node : xml.root().children("object")) {
    auto& object = project.objects[xml.index(node, "id")];
    object.name = setting_of(node, "name");
    object.filament = std::max<size_t>(read_filament_number(node), 1);
    for (const auto volume : node.children("volume"))
      object.by_first_triangle[xml.index(volume, "firstid")] = volume_of(volume, setting_of(volume, "volume_type"));
    for (const auto volume : node.children("part"))
      object.by_component[xml.index(volume, "id")].push_back(volume_of(volume, attribute_of(volume, "subtype")));
  }
}

/// An entry that is empty sets nothing.
void set_filament_color(size_t number, const std::string& text, SlicerProject& project) {
  if (const auto color = parse_color(text)) project.filament_colors[number] = linear_color(glm::vec3(*color));
}

/// From lines such as `; extruder_colour = "#FF0000";""`. PrusaSlicer shows an extruder's color over its filament's.
void read_prusa_colors(const std::string& config, SlicerProject& project) {
  for (const std::string_view start : {"\n; filament_colour = ", "\n; extruder_colour = "}) {
    const size_t found = config.find(start);
    if (found == std::string::npos) continue;
    const size_t first = found + start.size();
    auto line = config.substr(first, config.find_first_of("\r\n", first) - first);
    std::erase(line, '"');
    std::istringstream entries(line);
    size_t number = 0;
    for (std::string entry; std::getline(entries, entry, ';');) set_filament_color(++number, entry, project);
  }
}

void read_bambu_colors(const JsonFile& config, SlicerProject& project) {
  const auto colors = config.root().find("filament_colour");
  if (!colors) return;
  size_t number = 0;
  for (const auto& entry : colors->items()) set_filament_color(++number, entry.string(), project);
}

}  // namespace

SlicerProject read_slicer_project(const Source& source, Archive& package) {
  SlicerProject project;
  for (const char* part : {"/Metadata/Slic3r_PE_model.config", "/Metadata/model_settings.config"}) {
    if (package.has(part)) read_slicer_objects(*package.read_xml(part), project);
  }
  try {
    if (const std::string part = "/Metadata/Slic3r_PE.config"; package.has(part))
      read_prusa_colors('\n' + package.read(part), project);
    if (const std::string part = "/Metadata/project_settings.config"; package.has(part))
      read_bambu_colors({part, package.read(part), {}, JsonFile::RepeatedKeys::last_wins}, project);
  } catch (const Error& error) {
    source.warn_of(error, "the filaments' colors are not drawn");
  }
  return project;
}

}  // namespace kerf::meshes
