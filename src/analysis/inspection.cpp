#include "analysis/inspection.hpp"

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>
#include <span>

#include "analysis/parts.hpp"
#include "compile/defaults.hpp"
#include "scene/mesh_node.hpp"

namespace kerf {
namespace {

using Steps = std::span<const std::uint32_t>;

const Material kGhost{.color = {0.9F, 0.1F, 0.25F}, .specular = 0, .alpha = 0.15F};
/// A cutter's ghost is drawn slightly smaller than the cutter, so that it is not coplanar with the faces it cut.
constexpr double kGhostScale = 0.99;
/// By `Overlay::Kind`. A highlight on the solid is slightly larger than it.
const std::array<Material, 3> kOverlayMaterials{{{.color = {1.0F, 0.04F, 0.12F}, .specular = 0, .alpha = 0.55F},
                                                 {.color = {1.0F, 0.04F, 0.12F}, .specular = 0, .alpha = 0.35F},
                                                 {.color = {0.12F, 0.17F, 0.25F}, .specular = 0, .alpha = 0.25F}}};
constexpr std::array kOverlayScales{1.005, kGhostScale, 0.999};

/// Null if nothing is left. A hidden cutter cuts nothing, and hiding its first operand removes a difference.
NodePtr without(const NodePtr& node, const std::vector<Steps>& hidden) {
  if (hidden.empty()) return node;
  if (std::ranges::any_of(hidden, &Steps::empty)) return nullptr;
  const auto rest = std::make_shared<Node>(*node);
  for (size_t i = 0; i < rest->children.size(); ++i) {
    std::vector<Steps> below;
    for (const auto path : hidden) {
      if (path.front() == i) below.push_back(path.subspan(1));
    }
    rest->children[i] = without(node->children[i], below);
  }
  if (node->children.empty()) return node;
  if (node->is(CsgOp::subtract) && !rest->children.front()) return nullptr;
  std::erase(rest->children, nullptr);
  return rest->children.empty() ? nullptr : rest;
}

/// The visible part of the node at `path`, with its ancestors' transforms but without their booleans.
NodePtr isolate(const NodePtr& node, Steps path, const std::vector<Steps>& hidden) {
  if (path.empty() || path.front() >= node->children.size()) return without(node, hidden);
  std::vector<Steps> below;
  for (const auto each : hidden) {
    if (!each.empty() && each.front() == path.front()) below.push_back(each.subspan(1));
  }
  const auto child = isolate(node->children[path.front()], path.subspan(1), below);
  if (!child) return nullptr;
  const auto holder = std::make_shared<Node>(*node);
  holder->shape = CsgOp::group;
  holder->children = {child};
  return holder;
}

[[gnu::noinline]] NodePtr ghost_of(const NodePtr& cutter, double scale = kGhostScale) {
  Node ghost = *without_materials(cutter);
  if (auto* torus = std::get_if<Torus>(&ghost.shape)) {
    torus->tube_radius *= scale;
    return make_node(ghost);
  }
  const auto bounds = finite_bounds({.shape = ghost.shape, .children = ghost.children});
  if (bounds.empty()) return nullptr;
  ghost.transform = glm::scale(glm::translate(ghost.transform, (1 - scale) * bounds.center()), glm::dvec3(scale));
  return make_node(ghost);
}

/// A group that is placed as the node is; null if it would be empty.
NodePtr group_like(const Node& node, std::vector<NodePtr> children) {
  if (children.empty()) return nullptr;
  const auto group = std::make_shared<Node>();
  std::tie(group->children, group->transform, group->spin) = std::tie(children, node.transform, node.spin);
  return group;
}

/// The cutters in a tree, each as an object; null if it has none.
NodePtr ghosts_in(const NodePtr& node, bool cuts) {
  if (cuts && !node->unites()) return ghost_of(node);
  std::vector<NodePtr> ghosts;
  for (size_t i = 0; i < node->children.size(); ++i) {
    if (auto ghost = ghosts_in(node->children[i], cuts || (i > 0 && node->is(CsgOp::subtract))))
      ghosts.push_back(std::move(ghost));
  }
  return group_like(*node, std::move(ghosts));
}

/// The overlays of the models in a tree, each as an object; null if there are none. Their materials start at `first`.
NodePtr overlays_in(const Node& node, MaterialId first) {
  std::vector<NodePtr> found;
  for (const auto& [marked, kind] : node.overlays ? *node.overlays : std::vector<Overlay>()) {
    const auto index = static_cast<MaterialId>(kind);
    if (const auto ghost = ghost_of(marked, kOverlayScales.at(index)))
      found.push_back(make_node({.children = {ghost}, .material = first + index}));
  }
  // No model lies inside another.
  for (const auto& child : node.statement.empty() ? std::span(node.children) : std::span<const NodePtr>()) {
    if (auto inner = overlays_in(*child, first)) found.push_back(std::move(inner));
  }
  return group_like(node, std::move(found));
}

/// The sheets float just above the surface.
NodePtr sheets_of(const SurfaceMap& map, Scene& scene) {
  const double lift = 5e-4 * glm::length(scene.subject.size());
  Node sheets{.is_sectioned = scene.section.has_value()};
  scene.first_map_material = scene.materials.size();
  for (auto corners : {map.failing, map.bridges}) {
    for (size_t i = 0; i < corners.size(); i += 3) {
      const auto area = glm::cross(corners[i + 1] - corners[i], corners[i + 2] - corners[i]);
      for (size_t k = i; k < i + 3 && area != glm::dvec3(0); ++k) corners[k] += lift * glm::normalize(area);
    }
    sheets.children.push_back(make_node(
        {.children = {make_mesh_node(std::move(corners), {})}, .material = scene.add_material(kModelMaterial)}));
  }
  return make_node(std::move(sheets));
}

}  // namespace

Inspection resolved(const InspectionById& inspection, const NodeIds& ids) {
  Inspection result{{},
                    ids.path_of(inspection.isolated).value_or(NodePath()),
                    inspection.ghosts,

                    inspection.cut,
                    inspection.overlays,
                    inspection.by_part,
                    inspection.explosion,
                    inspection.part_names,
                    inspection.map,
                    inspection.changes};
  for (const auto id : inspection.hidden) {
    if (auto path = ids.path_of(id)) result.hidden.push_back(std::move(*path));
  }
  return result;
}

bool is_hidden(const NodePath& path, const Inspection& inspection) {
  const auto is_above = [&](const NodePath& each) { return is_within(path, each); };
  return std::ranges::any_of(inspection.hidden, is_above) ||
         !(is_above(inspection.isolated) || is_within(inspection.isolated, path));
}

double grid_spacing(const Bounds& subject) {
  return subject.finite() ? std::pow(10, std::floor(std::log10(std::max(max_component(subject.size()), 1e-9) / 2))) : 1;
}

NodePtr visible_tree(const NodePtr& tree, const Inspection& inspection) {
  return isolate(tree, inspection.isolated, {inspection.hidden.begin(), inspection.hidden.end()});
}

Scene with_inspection(Scene scene, const Inspection& inspection, double aspect, const std::stop_token& stop) {
  // Before anything is hidden, so that hiding the only emitter leaves the scene dark.
  if (scene.kind == Scene::Kind::composed) add_default_lighting(scene);
  const auto shown = visible_tree(scene.root.children.front(), inspection);
  scene.root.children = {shown ? shown : make_node({})};
  if (shown && inspection.by_part) {
    const auto parts =
        parts_of(shown, scene.kind != Scene::Kind::composed, present_part_names(*shown, inspection.part_names));
    scene.root.children = {taken_apart(shown, parts, inspection.explosion, scene)};
  }
  const auto overlays =
      shown && inspection.overlays ? overlays_in(*shown, static_cast<MaterialId>(scene.materials.size())) : nullptr;
  if (overlays) {
    std::ranges::copy(kOverlayMaterials, std::back_inserter(scene.materials));
    const auto bounds = finite_bounds(*overlays);
    if (scene.kind != Scene::Kind::composed) scene.ground = bounds.low.z;
    // A model that is all ghost is framed by that.
    if (finite_bounds(*shown).empty()) scene.subject = bounds;
  }
  if (const auto& changes = inspection.changes) {
    const auto first = static_cast<MaterialId>(scene.materials.size());
    std::ranges::copy(changes->materials, std::back_inserter(scene.materials));
    const auto tree = remap_materials(changes->root.children.front(), [&](MaterialId id) { return first + id; });
    scene.root.children = {scale_to_millimeters(tree, 1 / scene.millimeters_per_unit)};
    if (scene.kind == Scene::Kind::y_up_model) scene.kind = Scene::Kind::z_up_model;
  }
  auto stage = with_defaults(std::move(scene), aspect, stop);
  if (inspection.cut) apply_section(stage, *inspection.cut, inspection.by_part);
  // The ground must stay the last object.
  const auto add = [&objects = stage.root.children](const NodePtr& node) { objects.insert(objects.begin(), node); };
  if (const auto ghosts = inspection.ghosts && shown ? ghosts_in(shown, false) : nullptr) {
    add(make_node({.children = {ghosts}, .material = stage.add_material(kGhost)}));
  }
  if (overlays && !inspection.map) add(overlays);
  if (inspection.map) add(sheets_of(*inspection.map, stage));
  return stage;
}

}  // namespace kerf
