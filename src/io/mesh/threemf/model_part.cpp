#include "io/mesh/threemf/model_part.hpp"

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>
#include <sstream>

#include "io/mesh/model_builder.hpp"
#include "scene/limits.hpp"
#include "scene/local_origin.hpp"
#include "util/fail.hpp"

namespace kerf::meshes {

ModelPart::ModelPart(const Source& source, Package& package, const std::string& name)
    : source_(source), xml_(package.read_xml(name)), properties_(source, package, *xml_, millimeters_per_unit()) {
  if (local_name(xml_->root().name()) != "model") xml_->fail_at(xml_->root(), "expected a model");
  for (const auto object : children_named(child_named(xml_->root(), "resources"), "object"))
    objects_[xml_->index(object, "id")] = object;
  warn_of_extensions();
}

void ModelPart::warn_of_extensions() const {
  std::istringstream prefixes(xml_->root().attribute("requiredextensions").value());
  for (std::string prefix; prefixes >> prefix;) {
    const std::string uri = xml_->root().attribute(("xmlns:" + prefix).c_str()).as_string(prefix.c_str());
    if (uri.find("/material/") == std::string::npos && uri.find("/production/") == std::string::npos)
      source_.warn(fmt::format("it needs the extension {}, which is not drawn", uri));
  }
}

double ModelPart::millimeters_per_unit() const {
  static const std::map<std::string_view, double> units{{"micron", 1e-3},   {"millimeter", 1}, {"", 1},
                                                        {"centimeter", 10}, {"inch", 25.4},    {"foot", 304.8},
                                                        {"meter", 1e3}};
  const auto found = units.find(attribute_of(xml_->root(), "unit"));
  if (found == units.end())
    xml_->fail_at(xml_->root(), fmt::format("unknown unit \"{}\"", attribute_of(xml_->root(), "unit")));
  return found->second;
}

ModelPart::Meshes ModelPart::read_triangles(pugi::xml_node object, const std::map<size_t, SlicerVolume>& volumes) {
  constexpr std::array kCorners{"v1", "v2", "v3"};
  constexpr std::array kProperties{"p1", "p2", "p3"};
  const auto& xml = *xml_;
  const auto mesh = child_named(object, "mesh");
  if (!child_named(mesh, "beamlattice").empty()) source_.warn("its beam lattices are not drawn");
  if (attribute_of(object, "meshresolution") == "lowres")
    source_.warn("the slices of its slice extension are not drawn, only rough meshes in their place");
  std::vector<glm::dvec3> vertices;
  for (const auto vertex : children_named(child_named(mesh, "vertices"), "vertex")) {
    const auto& point =
        vertices.emplace_back(xml.number(vertex, "x"), xml.number(vertex, "y"), xml.number(vertex, "z"));
    if (glm::length(point) > limits::kMagnitude)
      xml.fail_at(vertex, fmt::format("it is past the limit of {:g}", limits::kMagnitude));
  }
  const auto triangles = children_named(child_named(mesh, "triangles"), "triangle");
  Bounds bounds;
  for (const auto triangle : triangles) {
    for (const char* corner : kCorners) bounds.add(vertices[xml.index(triangle, corner, vertices.size())]);
  }
  const auto origin = choose_local_origin(bounds);
  Meshes meshes;
  size_t number = 0;
  for (const auto triangle : triangles) {
    throw_if_stopped(source_.options.stop);
    // A triangle's own property needs a p1; its group may be the object's.
    const bool has_own = !triangle.attribute("p1").empty();
    const auto owner = has_own && !triangle.attribute("pid").empty() ? triangle : object;
    const bool has_look = !owner.attribute("pid").empty();
    std::array<CornerLook, 3> looks;
    for (size_t k = 0; k < 3 && has_look; ++k) {
      const size_t index =
          has_own ? xml.index(triangle, kProperties.at(triangle.attribute(kProperties.at(k)).empty() ? 0 : k))
          : object.attribute("pindex").empty() ? 0
                                               : xml.index(object, "pindex");
      looks.at(k) = properties_.look_of(xml.index(owner, "pid"), index, triangle);
    }
    const size_t volume = std::prev(volumes.upper_bound(number))->first;
    auto& part = meshes
                     .try_emplace({volume, has_look, {looks[0].textures, looks[0].display}}, number++,
                                  Mesh{.source = source_.file, .origin = origin})
                     .first->second.second;
    for (size_t k = 0; k < 3; ++k) {
      part.add_corner(vertices[xml.index(triangle, kCorners.at(k), vertices.size())] - origin);
      if (has_look) part.colors.emplace_back(looks.at(k).color);
      if (looks[0].textures[0] != nullptr) part.uvs.push_back(looks.at(k).uvs);
    }
  }
  return meshes;
}

MaterialId ModelPart::material_for(Mesh& mesh, const Finish& finish) {
  const auto& [textures, display] = finish;
  auto material = display != nullptr ? *display : Material{};
  // The color of a translucent material comes from its attenuation.
  if (material.transmits()) mesh.colors = {};
  // A texture covers the vertex colors, but never the material's own.
  material.vertex_colors = !mesh.colors.empty();
  if (std::ranges::none_of(textures, [](const Texture* map) { return map != nullptr && map->covers; }))
    use_colors(mesh, material);
  const auto [known, is_new] =
      materials_.try_emplace({finish, material.vertex_colors, material.color.r, material.color.g, material.color.b});
  if (!is_new) return known->second;
  const auto layer = [](const Texture* map) { return map != nullptr ? *map : Texture{}; };
  material.set_maps({.color = layer(textures[0]), .decal = layer(textures[1])});
  return known->second = source_.scene.add_material(material);
}

const std::vector<ModelPart::Piece>& ModelPart::pieces_of(pugi::xml_node object, const SlicerObject* settings) {
  const auto [entry, is_new] = pieces_.try_emplace(object);
  if (!is_new) return entry->second;
  auto volumes = settings != nullptr ? settings->by_first_triangle : std::map<size_t, SlicerVolume>();
  volumes.try_emplace(0);
  // In the order of their first triangles, since addresses have none.
  std::map<size_t, Piece> ordered;
  for (auto& [key, found] : read_triangles(object, volumes)) {
    const auto& [volume, has_look, finish] = key;
    auto& [first_triangle, mesh] = found;
    Node node{.transform = glm::translate(glm::dmat4(1), mesh.origin),
              .material = has_look ? std::optional(material_for(mesh, finish)) : std::nullopt,
              .name = volumes.size() > 1 ? volumes.at(volume).name : ""};
    node.shape = std::make_shared<const Mesh>(std::move(mesh));
    ordered[first_triangle] = {make_node(std::move(node)), volumes.at(volume).role};
  }
  for (const auto& [first_triangle, piece] : ordered) entry->second.push_back(piece);
  return entry->second;
}

}  // namespace kerf::meshes
