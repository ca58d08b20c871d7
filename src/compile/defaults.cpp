#include "compile/defaults.hpp"

#include "csg/extent.hpp"
#include "scene/local_origin.hpp"
#include "scene/skies.hpp"
#include "scene/tree.hpp"
#include "util/overloaded.hpp"

namespace kerf {
namespace {

void add_ground(Scene& scene, const std::stop_token& stop) {
  // Parts inside a transmissive part should be visible through it, though their union has no surface there.
  Node model{.children = {split_from_unions(make_node(scene.root), [&](const Node& node) {
               return node.is_surface || (node.material && scene.materials[*node.material].alpha < 1);
             })}};
  if (scene.kind == Scene::Kind::y_up_model) convert_y_up(model, scene);
  model.material = scene.add_material(kModelMaterial);

  if (scene.subject.empty()) scene.subject = tight_bounds(model, stop);
  auto bounds = scene.subject;
  if (bounds.empty() && !finite_bounds(model).empty())
    scene.warnings.emplace_back("the booleans leave nothing of the model");
  if (bounds.empty()) bounds.add(glm::dvec3(0));
  // The gap keeps a flat model from sharing its plane with the ground.
  const auto origin = choose_local_origin(bounds);
  const double gap = 1e-4 * glm::length(bounds.size()) + 1e-5 * bounds.moved(-origin).reach().z;
  scene.ground = std::min(bounds.low.z, scene.ground.value_or(bounds.low.z)) - gap;
  const Node ground{
      .shape = Plane{},
      .transform = translation({origin.x, origin.y, *scene.ground}),
      .material = scene.add_material({.color = scene.is_studio ? kBackdrop : glm::vec3(0.42F), .specular = 0})};
  scene.root = {.children = {make_node(model), make_node(ground)}};
}

}  // namespace

void convert_y_up(Node& model, Scene& scene) {
  const auto& turn = kYUpToZUp;
  model.transform = turn;
  if (auto& camera = scene.camera) {
    for (auto* vector : {&camera->eye, &camera->target, &camera->up}) *vector = turn * *vector;
  }
  for (auto& light : scene.lights) {
    std::visit(Overloaded{[&](Sun& sun) { sun.direction = turn * sun.direction; },
                          [&](PointLight& point) {
                            point.position = turn * point.position;
                            if (point.spot) point.spot->direction = turn * point.spot->direction;
                          }},
               light);
  }
}

bool add_lights_if_unlit(Scene& scene) {
  if (!scene.lights.empty() || !scene.environments.empty()) return false;
  if (scene.kind == Scene::Kind::composed && uses_material(scene, scene.root, kDefaultMaterial, &Material::emits))
    return false;
  scene.is_studio |= scene.kind != Scene::Kind::composed;
  scene.lights.emplace_back(scene.is_studio
                                ? Sun{glm::normalize(glm::dvec3(0.40, 0.58, -0.85)), {2.9F, 2.8F, 2.65F}, 24}
                                : Sun{glm::normalize(glm::dvec3(0.5, 0.6, -0.9)), {1.5F, 1.43F, 1.3F}, 14});
  scene.environments = {procedural_sky(scene.is_studio ? "stage" : "studio"), procedural_sky("noon"),
                        procedural_sky("dusk")};
  scene.environments[0].name = "studio";
  return true;
}

void add_default_lighting(Scene& scene) {
  add_lights_if_unlit(scene);
  if (scene.environments.empty()) scene.environments = {plain_environment("none", glm::vec3(0))};
}

Scene with_defaults(Scene scene, double aspect, const std::stop_token& stop) {
  if (scene.kind != Scene::Kind::composed) {
    scene.is_studio |= scene.lights.empty() && scene.environments.empty();
    add_ground(scene, stop);
  } else if (scene.subject.empty()) {
    scene.subject = finite_bounds(scene.root);
  }
  add_default_lighting(scene);
  scene.kind = Scene::Kind::composed;
  if (!scene.camera) scene.camera = framing(Camera{.fov = 32}, scene.subject, aspect);
  return scene;
}

}  // namespace kerf
