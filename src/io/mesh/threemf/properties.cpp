#include "io/mesh/threemf/properties.hpp"

#include <algorithm>
#include <glm/gtc/color_space.hpp>
#include <sstream>

#include "io/colors.hpp"
#include "scene/limits.hpp"
#include "util/fail.hpp"

namespace kerf::meshes {

Properties::Properties(const Source& source, Archive& package, const XmlFile& xml, double millimeters_per_unit)
    : source_(source), package_(package), xml_(xml), millimeters_per_unit_(millimeters_per_unit) {
  const auto resources = child_named(xml.root(), "resources");
  for (const auto texture : children_named(resources, "texture2d")) read_texture(texture);
  for (const auto resource : resources) {
    if (local_name(resource.name()).ends_with("displayproperties")) read_display_properties(resource);
  }
  // A group is defined before any that refers to it.
  for (const auto resource : resources) {
    if (auto group = read_group(resource); !group.empty()) groups_[xml.index(resource, "id")] = std::move(group);
  }
}

CornerLook Properties::look_of(size_t pid, size_t index, pugi::xml_node user) {
  const auto group = groups_.find(pid);
  if (group != groups_.end() && index < group->second.size()) return group->second[index];
  if (group != groups_.end())
    xml_.fail_at(user, fmt::format("group {} has no property {}: it has {}", pid, index, group->second.size()));
  if (!std::exchange(has_missed_group_, true))
    source_.warn(fmt::format("it has no property group {} that kerf knows, so what uses that is white", pid));
  return {};
}

Properties::Group Properties::read_group(pugi::xml_node group) {
  const auto kind = local_name(group.name());
  if (kind == "compositematerials") return read_composites(group);
  if (kind == "multiproperties") return read_layers(group);
  Group looks;
  if (kind == "basematerials") {
    for (const auto base : children_named(group, "base"))
      looks.push_back({.color = color_of(base, "displaycolor"), .display = display_of(group, base, looks.size())});
  } else if (kind == "colorgroup") {
    for (const auto color : children_named(group, "color"))
      looks.push_back({.color = color_of(color, "color"), .display = display_of(group, color, looks.size())});
  } else if (kind == "texture2dgroup") {
    const auto found = textures_.find(xml_.index(group, "texid"));
    if (found == textures_.end()) xml_.fail_at(group, "there is no such texture");
    // Its V runs upwards.
    for (const auto point : children_named(group, "tex2coord"))
      looks.push_back({glm::vec4(1),
                       {found->second.bitmap ? &found->second : nullptr},
                       {xml_.number(point, "u"), 1 - xml_.number(point, "v"), 0, 0}});
  }
  return looks;
}

Properties::Group Properties::read_composites(pugi::xml_node group) {
  const auto ingredients = xml_.numbers(group, "matindices");
  Group looks;
  for (const auto composite : children_named(group, "composite")) {
    const auto shares = xml_.numbers(composite, "values");
    glm::vec4 sum(0);
    for (size_t i = 0; i < std::min(shares.size(), ingredients.size()); ++i) {
      const glm::vec3 color =
          look_of(xml_.index(group, "matid"), static_cast<size_t>(std::abs(ingredients[i])), group).color;
      sum += glm::vec4(color, 1) * static_cast<float>(std::max(shares[i], 0.0));
    }
    looks.push_back(
        {.color = sum.a > 0 ? sum / sum.a : glm::vec4(1), .display = display_of(group, composite, looks.size())});
  }
  return looks;
}

Properties::Group Properties::read_layers(pugi::xml_node group) {
  const auto layers = xml_.numbers(group, "pids");
  std::istringstream words{std::string(attribute_of(group, "blendmethods"))};
  const std::vector<std::string> methods(std::istream_iterator<std::string>(words), {});
  Group looks;
  for (const auto multi : children_named(group, "multi")) {
    auto indices = xml_.numbers(multi, "pindices");
    indices.resize(layers.size());
    auto& look = looks.emplace_back();
    for (size_t i = 0; i < layers.size(); ++i) {
      const auto pid = static_cast<size_t>(std::abs(layers[i]));
      const auto index = static_cast<size_t>(std::abs(indices[i]));
      // Some of the 3MF Consortium's own samples have such layers, and use none of them.
      if (groups_.contains(pid) && index >= groups_.at(pid).size()) {
        source_.warn(fmt::format("group {} has no property {}, so that layer is not drawn", pid, index));
        continue;
      }
      const auto layer = look_of(pid, index, multi);
      look = i == 0 ? layer : layered(look, layer, i <= methods.size() && methods[i - 1] == "multiply");
    }
  }
  return looks;
}

CornerLook Properties::layered(CornerLook under, const CornerLook& over, bool multiplies) {
  const int slot = under.textures[0] == nullptr ? 0 : 1;
  if (over.textures[0] != nullptr && under.textures.at(slot) == nullptr) {
    auto& layer = layers_.try_emplace({over.textures[0], slot, !multiplies}, *over.textures[0]).first->second;
    layer.uv_set = slot;
    layer.covers = !multiplies;
    under.textures.at(slot) = &layer;
    under.uvs = slot == 0 ? over.uvs : glm::vec4(glm::vec2(under.uvs), glm::vec2(over.uvs));
  } else if (over.textures[0] != nullptr) {
    source_.warn("only two textures of its multiproperties are drawn");
  } else if (!multiplies && over.color.a == 1) {
    return over;
  } else {
    const auto covers = [](const Texture* layer) { return layer != nullptr && layer->covers; };
    if (multiplies ? std::ranges::any_of(under.textures, covers) : slot > 0 && over.color.a > 0)
      source_.warn("a color of its multiproperties is drawn under a texture, and not over it");
    under.color = multiplies ? under.color * over.color : glm::mix(under.color, over.color, over.color.a);
  }
  return under;
}

void Properties::read_display_properties(pugi::xml_node group) {
  const auto number_in = [&](pugi::xml_node item, const char* attribute, double otherwise, double most, size_t i = 0) {
    const auto numbers = xml_.numbers(item, attribute);
    return static_cast<float>(std::clamp(i < numbers.size() ? numbers[i] : otherwise, 0.0, most));
  };
  if (local_name(group.name()).ends_with("texturedisplayproperties"))
    return source_.warn(fmt::format("its {} are not drawn", local_name(group.name())));
  for (const auto item : group) {
    const auto kind = local_name(item.name());
    Material material{.metallic = number_in(item, "metallicness", 0, 1),
                      .roughness = number_in(item, "roughness", 0, 1)};
    if (kind == "pbspecular") {
      material.roughness = 1 - number_in(item, "glossiness", 0, 1);
      if (!item.attribute("specularcolor").empty()) material.specular_color = color_of(item, "specularcolor") / 0.04F;
    } else if (kind == "translucent") {
      material.transmission = 1;
      material.ior = std::max(number_in(item, "refractiveindex", 1, 10, 1), 1.0F);
      // It is stated per meter.
      for (int i = 0; i < 3; ++i)
        material.medium.absorption[i] =
            number_in(item, "attenuation", 0, limits::kMagnitude, i) * static_cast<float>(millimeters_per_unit_ / 1000);
    } else if (kind != "pbmetallic") {
      continue;
    }
    displays_[xml_.index(group, "id")].push_back(material);
  }
}

const Material* Properties::display_of(pugi::xml_node group, pugi::xml_node item, size_t index) {
  const auto owner = item.attribute("displaypropertiesid").empty() ? group : item;
  if (owner.attribute("displaypropertiesid").empty()) return nullptr;
  const auto found = displays_.find(xml_.index(owner, "displaypropertiesid"));
  return found == displays_.end() ? nullptr : &found->second[std::min(index, found->second.size() - 1)];
}

glm::vec4 Properties::color_of(pugi::xml_node node, const char* attribute) const {
  const auto color = parse_color(node.attribute(attribute).as_string("#ffffff"));
  if (!color) xml_.fail_at(node, fmt::format("{} is not of the form #RRGGBB", attribute));
  return glm::convertSRGBToLinear(glm::vec4(*color));
}

void Properties::read_texture(pugi::xml_node node) {
  using enum Texture::Wrap;
  const auto wrap_of = [&](std::string_view style) {
    return style == "mirror" ? mirror : style == "none" ? border : style == "clamp" ? clamp : repeat;
  };
  auto& texture = textures_[xml_.index(node, "id")];
  texture = {.wrap = {wrap_of(attribute_of(node, "tilestyleu")), wrap_of(attribute_of(node, "tilestylev"))},
             .nearest = attribute_of(node, "filter") == "nearest"};
  const std::string path(attribute_of(node, "path"));
  texture.bitmap = source_.bitmap_from(path, [&] { return package_.read(path); });
}

}  // namespace kerf::meshes
