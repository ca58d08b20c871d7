#include "analysis/diff.hpp"

#include "bvh/box_tree.hpp"
#include "modeling/meshing.hpp"
#include "scene/mesh_node.hpp"
#include "solid/bodies.hpp"

namespace kerf {
namespace {

double distance_to_triangle(const glm::dvec3& point, const solid::IndexedMesh& mesh, const glm::uvec3& triangle) {
  const auto normal = solid::area_vector(mesh.vertices, triangle);
  double to_edges = HUGE_VAL;
  bool is_above = normal != glm::dvec3(0);
  for (int i = 0; i < 3; ++i) {
    const auto offset = point - mesh.vertices[triangle[i]];
    const auto edge = mesh.vertices[triangle[(i + 1) % 3]] - mesh.vertices[triangle[i]];
    is_above &= glm::dot(glm::cross(edge, offset), normal) >= 0;
    to_edges = std::min(
        to_edges, glm::length(offset - edge * std::clamp(glm::dot(offset, edge) / glm::dot(edge, edge), 0.0, 1.0)));
  }
  return is_above ? std::abs(glm::dot(point - mesh.vertices[triangle.x], glm::normalize(normal))) : to_edges;
}

/// Whether a ball of that diameter fits in the body. It is tried against each face, at the middle and toward each
/// corner.
bool holds_ball(const solid::IndexedMesh& body, double diameter, const std::stop_token& stop) {
  constexpr std::array<glm::dvec3, 4> kWeights{{{2, 2, 2}, {4, 1, 1}, {1, 4, 1}, {1, 1, 4}}};
  // The inradius is at least the volume over the area.
  if (2 * solid::volume_of(body) >= diameter * solid::area_of(body)) return true;
  const auto corners_of = [&](const glm::uvec3& t) {
    return glm::dmat3(body.vertices[t.x], body.vertices[t.y], body.vertices[t.z]);
  };
  std::vector<FloatBox> boxes;
  for (const auto& triangle : body.triangles) {
    Bounds bounds;
    for (int i = 0; i < 3; ++i) bounds.add(body.vertices[triangle[i]]);
    boxes.push_back(float_box(bounds.grown(glm::dvec3(diameter / 2))));
  }
  const BoxTree tree(boxes, stop);
  return std::ranges::any_of(body.triangles, [&](const glm::uvec3& triangle) {
    const auto normal = solid::area_vector(body.vertices, triangle);
    return normal != glm::dvec3(0) && std::ranges::any_of(kWeights, [&](const glm::dvec3& weights) {
             const auto center = corners_of(triangle) * weights / 6.0 - glm::normalize(normal) * diameter / 2.0;
             return !tree.any_of([&](const Bounds& box) { return box.contains(center); },
                                 [&](std::uint32_t other) {
                                   return distance_to_triangle(center, body, body.triangles[other]) < 0.499 * diameter;
                                 });
           });
  });
}

NodePtr node_of(const solid::IndexedMesh& mesh) {
  return make_mesh_node(solid::corners_of(mesh), {.is_regular = true});
}

SolidChange find_change(const NodePtr& solid, const NodePtr& other, double tolerance, const std::stop_token& stop) {
  SolidChange change;
  const auto difference = modeling::mesh_solid({.shape = CsgOp::subtract, .children = {solid, other}}, 0, {stop});
  for (const auto& body : solid::split_bodies(difference)) {
    if (!holds_ball(body, tolerance, stop)) continue;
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
