#include "io/mesh/threemf/reader.hpp"

#include <glm/gtc/matrix_transform.hpp>

#include "io/mesh/model_builder.hpp"
#include "io/mesh/threemf/model_part.hpp"
#include "scene/limits.hpp"
#include "scene/mesh_parts.hpp"
#include "util/fail.hpp"

namespace kerf::meshes {
namespace {

constexpr std::string_view kThreemfKind = "a 3MF file";

/// The name of the root model part.
std::string start_part(Archive& package) {
  const auto links = package.has("/_rels/.rels") ? package.read_xml("/_rels/.rels") : nullptr;
  for (const auto link : children_named(links ? links->root() : pugi::xml_node(), "Relationship")) {
    if (attribute_of(link, "Type").ends_with("/3dmodel")) return std::string(attribute_of(link, "Target"));
  }
  return "/3D/3dmodel.model";
}

/// Beside slices, a mesh is often only a box, also in files that do not mark it as "lowres".
bool is_drawn_from_slices(pugi::xml_node object) {
  constexpr size_t kBoxTriangles = 12;
  if (attribute_of(object, "slicestackid").empty()) return false;
  if (const auto mark = attribute_of(object, "meshresolution"); !mark.empty()) return mark != "fullres";
  return children_named(child_named(child_named(object, "mesh"), "triangles"), "triangle").size() <= kBoxTriangles;
}

/// Flattens the build items and their components into placed meshes.
class BuildReader {
 public:
  explicit BuildReader(const Source& source)
      : source_(source), package_(source.file, kThreemfKind), project_(read_slicer_project(source, package_)) {}

  NodePtr read() {
    auto& root = part_named(start_part(package_));
    source_.scene.millimeters_per_unit = root.millimeters_per_unit();
    Node model{.name = source_.file.string()};
    for (const auto item : children_named(child_named(root.xml().root(), "build"), "item")) {
      solids_ = cutters_ = {};
      uses_.clear();
      place(root, item, {.settings = settings_of(root.xml().index(item, "objectid"))}, 0);
      const auto operand = [](const std::vector<NodePtr>& parts) {
        return with_parts_joined(make_node({.children = parts, .name = parts[0]->children[0]->name}));
      };
      if (cutters_.empty() || solids_.empty()) {
        // Glass needs a closed surface, even where its faces differ in their textures.
        if (solids_.size() > 1 &&
            std::ranges::all_of(solids_, [&](const NodePtr& placed) { return is_glass(*placed); }))
          solids_ = {operand(solids_)};
        model.children.insert(model.children.end(), solids_.begin(), solids_.end());
        continue;
      }
      model.children.push_back(make_node({.shape = CsgOp::subtract,
                                          .children = {operand(solids_), operand(cutters_)},
                                          .name = solids_[0]->children[0]->name}));
    }
    if (model.children.empty()) {
      const auto& said = source_.scene.warnings;
      throw Error(said.empty() ? source_.file.string() + ": the file builds no triangles"
                               : said.front().text + "; it builds no triangles");
    }
    sort_outermost_first(model);
    return make_node(std::move(model));
  }

 private:
  /// What an object inherits from the item and the components above it.
  struct Context {
    glm::dmat4 transform{1};
    const SlicerObject* settings = nullptr;  ///< Of the item's object.
    SlicerVolume volume{.filament = 1};
  };

  [[nodiscard]] bool is_glass(const Node& placed) const {
    return source_.scene.materials[placed.children[0]->material.value_or(kDefaultMaterial)].transmits();
  }

  ModelPart& part_named(const std::string& name) {
    return parts_.try_emplace(name, source_, package_, project_, name).first->second;
  }

  [[nodiscard]] const SlicerObject* settings_of(size_t id) const {
    return project_.objects.contains(id) ? &project_.objects.at(id) : nullptr;
  }

  static glm::dmat4 transform_of(const XmlFile& xml, pugi::xml_node reference) {
    const auto numbers = xml.numbers(reference, "transform");
    if (!numbers.empty() && numbers.size() != 12)
      xml.fail_at(reference, fmt::format("its transform has {} numbers; expected 12", numbers.size()));
    glm::dmat4 matrix(1);
    for (int i = 0; i < std::ssize(numbers); ++i) matrix[i / 3][i % 3] = numbers[i];
    return matrix;
  }

  /// `reference` is an item or a component.
  void place(ModelPart& from, pugi::xml_node reference, Context context, int depth) {
    const auto& xml = from.xml();
    throw_if_stopped(source_.options.stop);
    if (depth > limits::kReferenceDepth)
      xml.fail_at(reference,
                  fmt::format("it contains itself, or is nested more than {} deep", limits::kReferenceDepth));
    if (++count_ > limits::kPlacedMeshes)
      xml.fail_at(reference, fmt::format("more than {} objects are placed", limits::kPlacedMeshes));
    const std::string path(attribute_of(reference, "path"));
    auto& part = path.empty() ? from : part_named(path);
    const size_t id = xml.index(reference, "objectid");
    if (!part.objects().contains(id)) xml.fail_at(reference, fmt::format("there is no object {}", id));
    const auto object = part.objects().at(id);
    context.transform *=
        glm::scale(transform_of(xml, reference), glm::dvec3(part.millimeters_per_unit() / from.millimeters_per_unit()));
    if (!(glm::length(context.transform * glm::dvec4(1)) <= limits::kMagnitude))
      xml.fail_at(reference, "its transform is past the limit");

    if (const auto name = attribute_of(object, "name"); !name.empty()) context.volume.name = name;
    if (context.settings != nullptr) apply_settings(*context.settings, id, depth, context.volume);
    if (is_singular(context.transform)) return source_.warn(fmt::format("object {} is scaled flat, and not drawn", id));
    const size_t filament = context.volume.role == SlicerVolume::Role::part ? context.volume.filament : 0;
    const auto find_part = [&](const std::string& name) -> const XmlFile& { return part_named(name).xml(); };
    for (const auto& piece : is_drawn_from_slices(object)
                                 ? part.read_sliced_pieces(object, find_part)
                                 : part.read_pieces(object, depth == 0 ? context.settings : nullptr, filament))
      add(piece, context, id);
    for (const auto component : children_named(child_named(object, "components"), "component"))
      place(part, component, context, depth + 1);
  }

  /// `id` is that of the item's object at depth 0, and that of a component's below it.
  void apply_settings(const SlicerObject& settings, size_t id, int depth, SlicerVolume& volume) {
    if (depth == 0) {
      if (!settings.name.empty()) volume.name = settings.name;
      volume.filament = settings.filament;
      return warn_of_recoloring_modifiers(settings);
    }
    const auto sharing = settings.by_component.find(id);
    if (depth > 1 || sharing == settings.by_component.end()) return;
    const auto& own = sharing->second[std::min(uses_[id]++, sharing->second.size() - 1)];
    volume.role = own.role;
    if (own.filament != 0) volume.filament = own.filament;
    if (settings.by_component.size() > 1 || sharing->second.size() > 1) volume.name = own.name;
  }

  void warn_of_recoloring_modifiers(const SlicerObject& settings) const {
    const auto check = [&](const SlicerVolume& volume) {
      if (volume.role == SlicerVolume::Role::helper && volume.filament != settings.filament &&
          project_.filament_colors.contains(volume.filament))
        source_.warn(fmt::format("the change of filament in the modifier \"{}\" is not drawn", volume.name));
    };
    for (const auto& [id, sharing] : settings.by_component) std::ranges::for_each(sharing, check);
    for (const auto& [first_triangle, volume] : settings.by_first_triangle) check(volume);
  }

  void add(const ModelPart::Piece& piece, const Context& context, size_t id) {
    const auto role = std::max(piece.role, context.volume.role);
    if (role == SlicerVolume::Role::helper) return;
    Node mesh = *piece.node;
    if (mesh.name.empty()) mesh.name = context.volume.name.empty() ? fmt::format("object {}", id) : context.volume.name;
    ++count_;
    (role == SlicerVolume::Role::part ? solids_ : cutters_)
        .push_back(make_node({.children = {make_node(std::move(mesh))}, .transform = context.transform}));
  }

  const Source& source_;
  Archive package_;
  SlicerProject project_;
  std::map<std::string, ModelPart> parts_;
  std::vector<NodePtr> solids_, cutters_;  ///< Of the current item.
  std::map<size_t, size_t> uses_;          ///< How many of its components have placed each object so far.
  size_t count_ = 0;
};

}  // namespace

NodePtr read_3mf(const Source& source) { return BuildReader(source).read(); }

NodePtr read_stored_3mf_meshes(const Source& source) {
  Archive package(source.file, kThreemfKind);
  const SlicerProject none;
  ModelPart root(source, package, none, start_part(package));
  Node all;
  for (const auto& [id, object] : root.objects()) {
    for (const auto& piece : root.read_pieces(object, nullptr, 0)) all.children.push_back(piece.node);
  }
  return all.children.empty() ? read_3mf(source) : make_node(std::move(all));
}

}  // namespace kerf::meshes
