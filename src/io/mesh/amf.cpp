#include "io/mesh/amf.hpp"

#include <algorithm>
#include <fstream>
#include <map>
#include <set>

#include "io/mesh/archive.hpp"
#include "io/mesh/model_builder.hpp"
#include "io/mesh/text_scanner.hpp"
#include "io/mesh/units.hpp"
#include "scene/degrees.hpp"
#include "scene/limits.hpp"
#include "scene/local_origin.hpp"
#include "util/fail.hpp"
#include "util/files.hpp"
#include "util/text.hpp"

namespace kerf::meshes {
namespace {

/// The entry of a zipped file should be named like that file, but files get renamed.
std::unique_ptr<XmlFile> open_amf(const std::filesystem::path& file) {
  std::string mark(2, '\0');
  std::ifstream(file, std::ios::binary).read(mark.data(), std::ssize(mark));
  if (mark != "PK")
    return std::make_unique<XmlFile>(file.string(), decode_text(read_file(file, limits::kArchiveBytes), file));
  Archive archive(file, "an AMF file");
  const auto names = archive.part_names();
  if (names.empty()) fail("{}: the archive is empty", file.string());
  const auto found = std::ranges::find(names, ".amf", [](const std::string& name) { return extension_of(name); });
  return archive.read_xml(found != names.end() ? *found : names.front());
}

std::optional<double> number_within(pugi::xml_node element) {
  std::string_view text = element.child_value();
  text.remove_prefix(std::min(text.find_first_not_of(kXmlBlanks), text.size()));
  const auto number = parse_number(text.substr(0, text.find_last_not_of(kXmlBlanks) + 1));
  return number && std::abs(*number) <= limits::kMagnitude ? number : std::nullopt;
}

std::string amf_name_of(pugi::xml_node element) {
  for (const auto entry : children_named(element, "metadata")) {
    if (is_keyword(attribute_of(entry, "type"), "name")) return entry.child_value();
  }
  return "";
}

class AmfReader {
 public:
  explicit AmfReader(const Source& source) : source_(source), xml_(open_amf(source.file)), builder_(source) {
    const auto root = xml_->root();
    if (local_name(root.name()) != "amf") xml_->fail_at(root, "not an AMF file: expected amf");
    for (const auto material : children_named(root, "material"))
      material_colors_[attribute_of(material, "id")] = color_of(material);
    for (const auto element : root) {
      const auto name = local_name(element.name());
      if (name == "object") items_.push_back({element, read_volumes(element)});
      if (name == "constellation") items_.push_back({element});
    }
  }

  NodePtr place_objects() {
    for (const auto& item : items_) {
      for (const auto& volume : item.volumes) builder_.place(volume);
    }
    return builder_.finish();
  }

  NodePtr place_constellations() {
    source_.scene.millimeters_per_unit = stated_unit(*xml_);
    std::set<std::string_view> members;
    for (const auto& item : items_) {
      by_id_.emplace(attribute_of(item.element, "id"), &item);
      for (const auto instance : children_named(item.element, "instance"))
        members.insert(attribute_of(instance, "objectid"));
    }
    for (const auto& item : items_) {
      if (!members.contains(attribute_of(item.element, "id"))) place(item, glm::dmat4(1), 0);
    }
    if (placed_.size() < items_.size())
      xml_->fail_at(xml_->root(), "a constellation contains itself, or two items have one id");
    return builder_.finish();
  }

 private:
  /// An object or a constellation.
  struct Item {
    pugi::xml_node element;
    std::vector<NodePtr> volumes;
  };
  using Color = std::optional<glm::vec4>;

  double number(pugi::xml_node parent, std::string_view name, std::optional<double> fallback = std::nullopt) const {
    const auto element = child_named(parent, name);
    if (element.empty() && !fallback) xml_->fail_at(parent, fmt::format("it lacks {}", name));
    const auto value = element.empty() ? fallback : number_within(element);
    if (!value)
      xml_->fail_at(element,
                    fmt::format("\"{:.40}\" is not a number within {:g}", element.child_value(), limits::kMagnitude));
    return *value;
  }

  [[nodiscard]] Color color_of(pugi::xml_node owner) const {
    const auto color = child_named(owner, "color");
    if (color.empty()) return std::nullopt;
    const auto channel = [&](std::string_view name) { return number_within(child_named(color, name)); };
    if (channel("r") && channel("g") && channel("b"))
      return linear_color(glm::vec3(*channel("r"), *channel("g"), *channel("b")));
    source_.warn("colors that are formulas are not drawn");
    return std::nullopt;
  }

  std::vector<NodePtr> read_volumes(pugi::xml_node object) {
    std::vector<NodePtr> volumes;
    for (const auto mesh : children_named(object, "mesh")) {
      positions_.clear();
      vertex_colors_.clear();
      const auto vertices = child_named(mesh, "vertices");
      if (!child_named(vertices, "edge").empty()) source_.warn("its curved edges are drawn straight");
      for (const auto vertex : children_named(vertices, "vertex")) {
        const auto at = child_named(vertex, "coordinates");
        if (at.empty()) xml_->fail_at(vertex, "it lacks coordinates");
        positions_.emplace_back(number(at, "x"), number(at, "y"), number(at, "z"));
        vertex_colors_.push_back(color_of(vertex));
      }
      for (const auto volume : children_named(mesh, "volume")) volumes.push_back(read_volume(object, volume));
    }
    return volumes;
  }

  /// A triangle's color comes before its vertices', the volume's, the object's and the material's.
  NodePtr read_volume(pugi::xml_node object, pugi::xml_node volume) {
    auto inherited = color_of(volume);
    if (!inherited) inherited = color_of(object);
    if (!inherited) inherited = material_colors_[attribute_of(volume, "materialid")];
    const auto triangles = children_named(volume, "triangle");
    const auto mesh = builder_.new_mesh(triangles.size());
    bool has_color = false;
    for (const auto triangle : triangles) {
      if (!child_named(triangle, "texmap").empty()) source_.warn("its textures are not drawn");
      const Corners corners{vertex_index(triangle, "v1"), vertex_index(triangle, "v2"), vertex_index(triangle, "v3")};
      builder_.add_triangle(*mesh, {positions_[corners[0]], positions_[corners[1]], positions_[corners[2]]});
      const auto own = color_of(triangle);
      for (const auto corner : corners) {
        const auto color = own ? own : vertex_colors_[corner] ? vertex_colors_[corner] : inherited;
        has_color |= color.has_value();
        mesh->colors.push_back(color.value_or(glm::vec4(kModelMaterial.color, 1)));
      }
    }
    Node node{.shape = mesh, .name = amf_name_of(amf_name_of(volume).empty() ? object : volume)};
    if (has_color) {
      Material material{.color = glm::vec3(1)};
      use_colors(*mesh, material);
      node.material = source_.scene.add_material(material);
    } else {
      mesh->colors = std::vector<glm::vec4>();
    }
    return make_node(std::move(node));
  }

  [[nodiscard]] std::uint32_t vertex_index(pugi::xml_node triangle, std::string_view name) const {
    const double index = number(triangle, name);
    if (index < 0 || index >= static_cast<double>(positions_.size()) || index != std::floor(index))
      xml_->fail_at(triangle, fmt::format("{} is {}, but there are {} vertices", name, index, positions_.size()));
    return static_cast<std::uint32_t>(index);
  }

  void place(const Item& item, const glm::dmat4& transform, int depth) {
    throw_if_stopped(source_.options.stop);
    if (depth > limits::kReferenceDepth)
      xml_->fail_at(item.element,
                    fmt::format("it contains itself, or is nested more than {} deep", limits::kReferenceDepth));
    if (++count_ > limits::kPlacedMeshes)
      xml_->fail_at(item.element, fmt::format("more than {} objects are placed", limits::kPlacedMeshes));
    placed_.insert(&item);
    for (const auto& volume : item.volumes) builder_.place(volume, transform);
    for (const auto instance : children_named(item.element, "instance")) {
      const auto id = attribute_of(instance, "objectid");
      if (!by_id_.contains(id)) xml_->fail_at(instance, fmt::format("there is no object \"{:.40}\"", id));
      const auto vector = [&](const std::string& prefix) {
        return glm::dvec3{number(instance, prefix + 'x', 0), number(instance, prefix + 'y', 0),
                          number(instance, prefix + 'z', 0)};
      };
      place(*by_id_.at(id), transform * translation(vector("delta")) * glm::dmat4(rotation_matrix(vector("r"))),
            depth + 1);
    }
  }

  const Source& source_;
  std::unique_ptr<XmlFile> xml_;
  ModelBuilder builder_;
  std::map<std::string_view, Color> material_colors_;
  std::vector<Item> items_;
  std::map<std::string_view, const Item*> by_id_;
  std::set<const Item*> placed_;
  size_t count_ = 0;
  // Of the mesh that is being read.
  std::vector<glm::dvec3> positions_;
  std::vector<Color> vertex_colors_;
};

}  // namespace

NodePtr read_amf(const Source& source) { return AmfReader(source).place_constellations(); }

NodePtr read_stored_amf_meshes(const Source& source) { return AmfReader(source).place_objects(); }

}  // namespace kerf::meshes
