#include "io/mesh/threemf/model_part.hpp"

#include <algorithm>
#include <sstream>

#include "io/mesh/model_builder.hpp"
#include "io/mesh/threemf/painting.hpp"
#include "io/mesh/units.hpp"
#include "scene/limits.hpp"
#include "scene/local_origin.hpp"
#include "util/fail.hpp"

namespace kerf::meshes {

ModelPart::ModelPart(const Source& source, Archive& package, const SlicerProject& project, const std::string& name)
    : source_(source),
      project_(project),
      xml_(package.read_xml(name)),
      properties_(source, package, *xml_, millimeters_per_unit()) {
  if (local_name(xml_->root().name()) != "model") xml_->fail_at(xml_->root(), "expected a model");
  for (const auto object : children_named(child_named(xml_->root(), "resources"), "object"))
    objects_[xml_->index(object, "id")] = object;
  warn_of_extensions();
}

void ModelPart::warn_of_extensions() const {
  std::istringstream prefixes(xml_->root().attribute("requiredextensions").value());
  for (std::string prefix; prefixes >> prefix;) {
    const std::string uri = xml_->root().attribute(("xmlns:" + prefix).c_str()).as_string(prefix.c_str());
    const auto is_named = [&](const char* name) { return uri.find(name) != std::string::npos; };
    if (!is_named("/material/") && !is_named("/production/") && !is_named("/slice/"))
      source_.warn(fmt::format("it needs the extension {}, which is not drawn", uri));
  }
}

double ModelPart::millimeters_per_unit() const { return stated_unit(*xml_); }

std::vector<glm::dvec3> ModelPart::read_vertices(pugi::xml_node mesh) const {
  std::vector<glm::dvec3> vertices;
  for (const auto vertex : children_named(child_named(mesh, "vertices"), "vertex")) {
    vertices.emplace_back(xml_->number(vertex, "x"), xml_->number(vertex, "y"), xml_->number(vertex, "z"));
    if (glm::length(vertices.back()) > limits::kMagnitude)
      xml_->fail_at(vertex, fmt::format("it is past the limit of {:g}", limits::kMagnitude));
  }
  return vertices;
}

std::optional<ModelPart::CornerLooks> ModelPart::read_looks(pugi::xml_node object, pugi::xml_node triangle) {
  constexpr std::array kProperties{"p1", "p2", "p3"};
  // A triangle's own property needs a p1; its group may be the object's.
  const bool has_own = !triangle.attribute("p1").empty();
  const auto owner = has_own && !triangle.attribute("pid").empty() ? triangle : object;
  if (owner.attribute("pid").empty()) return std::nullopt;
  CornerLooks looks;
  for (size_t k = 0; k < 3; ++k) {
    const size_t index =
        has_own ? xml_->index(triangle, kProperties.at(triangle.attribute(kProperties.at(k)).empty() ? 0 : k))
        : object.attribute("pindex").empty() ? 0
                                             : xml_->index(object, "pindex");
    looks.at(k) = properties_.look_of(xml_->index(owner, "pid"), index, triangle.empty() ? object : triangle);
  }
  return looks;
}

std::optional<ModelPart::CornerLooks> ModelPart::choose_looks(const std::optional<CornerLooks>& own, size_t paint,
                                                              size_t filament) {
  constexpr std::array<glm::vec3, 6> kStandInColors{{{0.80F, 0.34F, 0.06F},
                                                     {0.06F, 0.30F, 0.70F},
                                                     {0.16F, 0.52F, 0.14F},
                                                     {0.36F, 0.20F, 0.62F},
                                                     {0.04F, 0.50F, 0.50F},
                                                     {0.62F, 0.60F, 0.54F}}};
  const auto& colors = project_.filament_colors;
  if (paint == 0 && (own || filament == 0 || colors.empty())) return own;
  const size_t number = paint != 0 ? paint : filament;
  const auto stated = colors.find(number);
  if (stated == colors.end() && own) return own;
  if (stated == colors.end() && !std::exchange(has_missed_color_, true))
    source_.warn(fmt::format("it gives no color for filament {}; kerf chooses one for each such filament", number));
  const CornerLook look{.color = stated != colors.end()
                                     ? stated->second
                                     : glm::vec4(kStandInColors.at((number - 1) % kStandInColors.size()), 1)};
  return CornerLooks{look, look, look};
}

ModelPart::Meshes ModelPart::read_triangles(pugi::xml_node object, const Volumes& volumes) {
  const auto mesh = child_named(object, "mesh");
  if (!child_named(mesh, "beamlattice").empty()) source_.warn("its beam lattices are not drawn");
  const auto triangles = children_named(child_named(mesh, "triangles"), "triangle");
  auto vertices = read_vertices(mesh);
  const size_t count = vertices.size();
  const auto find_volume = [&](size_t number) -> const auto& { return *std::prev(volumes.upper_bound(number)); };

  PaintSubdivider subdivider(*xml_, vertices);
  std::vector<PaintedTriangle> leaves;
  std::vector<size_t> first_leaves{0};
  Bounds bounds;
  for (size_t number = 0; number < triangles.size(); ++number) {
    throw_if_stopped(source_.options.stop);
    const auto read = [&](const char* name) {
      return static_cast<std::uint32_t>(xml_->index(triangles[number], name, count));
    };
    const Corners corners{read("v1"), read("v2"), read("v3")};
    for (const auto corner : corners) bounds.add(vertices[corner]);
    find_volume(number).second.filament == 0 ? leaves.push_back({corners})
                                             : subdivider.decode(triangles[number], corners, leaves);
    first_leaves.push_back(leaves.size());
  }

  const Mesh empty{.source = source_.file.string(), .origin = choose_local_origin(bounds)};
  Meshes meshes;
  std::vector<Corners> pieces;
  for (size_t number = 0; number < triangles.size(); ++number) {
    throw_if_stopped(source_.options.stop);
    const auto& [first_triangle, volume] = find_volume(number);
    const auto own = read_looks(object, triangles[number]);
    for (size_t i = first_leaves[number]; i < first_leaves[number + 1]; ++i) {
      pieces.clear();
      subdivider.close_t_junctions(leaves[i].corners, pieces);
      const auto looks = choose_looks(own, leaves[i].filament, volume.filament);
      const auto finish = looks ? Finish{looks->front().textures, looks->front().display} : Finish{};
      auto& part = meshes.try_emplace({first_triangle, looks.has_value(), finish}, i, empty).first->second.second;
      for (size_t k = 0; k < 3 * pieces.size(); ++k) {
        part.add_corner(vertices[pieces[k / 3].at(k % 3)] - part.origin);
        if (looks) part.colors.push_back(looks->at(k % 3).color);
        if (looks && finish.first[0] != nullptr) part.uvs.push_back(looks->at(k % 3).uvs);
      }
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

ModelPart::Piece ModelPart::make_piece(Mesh mesh, const Finish& finish, const SlicerVolume& volume) {
  Node node{.transform = translation(mesh.origin), .name = volume.name};
  if (!mesh.colors.empty()) node.material = material_for(mesh, finish);
  node.shape = std::make_shared<const Mesh>(std::move(mesh));
  return {make_node(std::move(node)), volume.role};
}

const std::vector<ModelPart::Piece>& ModelPart::read_pieces(pugi::xml_node object, const SlicerObject* settings,
                                                            size_t filament) {
  const auto [entry, is_new] = pieces_.try_emplace({object, filament});
  if (!is_new) return entry->second;
  auto volumes = settings != nullptr ? settings->by_first_triangle : Volumes();
  volumes.try_emplace(0);
  for (auto& [first_triangle, volume] : volumes) {
    if (volume.filament == 0) volume.filament = filament;
    // A cut face shows the filament of what is cut.
    if (volume.role != SlicerVolume::Role::part) volume.filament = 0;
    if (volumes.size() == 1) volume.name.clear();
  }
  // In the order of their first triangles, since addresses have none.
  std::map<size_t, Piece> ordered;
  for (auto& [key, found] : read_triangles(object, volumes)) {
    const auto& [volume, has_look, finish] = key;
    ordered[found.first] = make_piece(std::move(found.second), finish, volumes.at(volume));
  }
  for (const auto& [first_triangle, piece] : ordered) entry->second.push_back(piece);
  return entry->second;
}

const std::vector<ModelPart::Piece>& ModelPart::read_sliced_pieces(pugi::xml_node object, const PartFinder& find_part) {
  const auto [entry, is_new] = pieces_.try_emplace({object, 0});
  if (!is_new) return entry->second;
  const auto corners = extrude_slice_stack(source_, *xml_, object, find_part);
  Mesh mesh{.source = source_.file.string(), .origin = choose_local_origin(modeling::bounds_of(corners))};
  for (const auto& corner : corners) mesh.add_corner(corner - mesh.origin);
  const auto looks = read_looks(object, {});
  if (looks) mesh.colors.assign(corners.size(), looks->front().color);
  if (!corners.empty())
    entry->second.push_back(make_piece(std::move(mesh), {{}, looks ? looks->front().display : nullptr}, {}));
  return entry->second;
}

}  // namespace kerf::meshes
