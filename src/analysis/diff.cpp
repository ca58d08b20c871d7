#include "analysis/diff.hpp"

#include "analysis/check/mesh_tree.hpp"
#include "modeling/meshing.hpp"
#include "scene/mesh_node.hpp"
#include "solid/bodies.hpp"

namespace kerf {
namespace {

NodePtr node_of(const solid::IndexedMesh& mesh) {
  return make_mesh_node(solid::corners_of(mesh), {.is_regular = true});
}

SolidChange find_change(const NodePtr& solid, const NodePtr& other, double tolerance, const std::stop_token& stop) {
  SolidChange change;
  const auto difference = modeling::mesh_solid({.shape = CsgOp::subtract, .children = {solid, other}}, 0, {stop});
  for (const auto& body : checking::thick_bodies(difference, tolerance, stop)) {
    change.regions.push_back({solid::volume_of(body), solid::centroid_of(body), solid::bounds_of(body)});
    change.volume += change.regions.back().volume;
    solid::append_mesh(change.mesh, body);
  }
  std::ranges::stable_sort(change.regions, std::greater(), &SolidChange::Region::volume);
  return change;
}

}  // namespace

SolidDiff diff_solids(const solid::IndexedMesh& old, const solid::IndexedMesh& now, double tolerance,
                      const std::stop_token& stop) {
  const auto before = node_of(old);
  const auto after = node_of(now);
  return {find_change(after, before, tolerance, stop), find_change(before, after, tolerance, stop)};
}

Scene make_diff_scene(const solid::IndexedMesh& now, const SolidDiff& diff) {
  Scene scene{.kind = Scene::Kind::z_up_model};
  Node model;
  const auto add = [&](const NodePtr& solid, const glm::vec3& color, float alpha) {
    Material material = kModelMaterial;
    std::tie(material.color, material.alpha) = std::tie(color, alpha);
    model.children.push_back(make_node({.children = {solid}, .material = scene.add_material(material)}));
  };
  const auto added = node_of(diff.added.mesh);
  add(make_node({.shape = CsgOp::subtract, .children = {node_of(now), added}}), glm::vec3(0.55F), 0.35F);
  add(added, {0.03F, 0.55F, 0.08F}, 1);
  add(node_of(diff.removed.mesh), {0.75F, 0.03F, 0.03F}, 1);
  scene.root.children = {make_node(std::move(model))};
  return scene;
}

}  // namespace kerf
