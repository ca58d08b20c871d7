#include "render/device_scene.hpp"

#include <algorithm>

namespace kerf {
namespace {

constexpr int kTransformGroup = 64;

constexpr std::array kFeatureNames{"HAS_TRIANGLES", "HAS_SOLIDS",        "HAS_QUADRICS",       "HAS_FACETS",
                                   "HAS_TORI",      "HAS_MESH_OPERANDS", "HAS_MANY_INSTANCES", "HAS_EMITTERS"};

Features features_of(const FlatScene& flat) {
  const auto has = [&](gpu::uint kind) { return std::ranges::count(flat.surfaces, kind, &gpu::Surface::kind) > 0; };
  const std::array<bool, kFeatureNames.size()> used{
      flat.has_mesh_objects,
      !flat.cells.empty(),
      has(gpu::SURFACE_QUADRIC),
      has(gpu::SURFACE_PYRAMID) || has(gpu::SURFACE_FACETED_SPHERE),
      has(gpu::SURFACE_TORUS),
      has(gpu::SURFACE_MESH),
      flat.instances.size() > 1,
      std::ranges::any_of(flat.materials, [](const auto& material) { return material.emission != glm::vec4(0); })};
  Features features = 0;
  for (size_t i = 0; i < used.size(); ++i) features |= used[i] ? 1U << i : 0;
  return features;
}

template <class T>
cl_uint count(const Buffer<T>& buffer) {
  return static_cast<cl_uint>(buffer.size());
}

}  // namespace

std::string build_options(Features features) {
  std::string options;
  for (size_t i = 0; i < kFeatureNames.size(); ++i)
    options += fmt::format("-D{}={} ", kFeatureNames[i], features >> i & 1);
  return options;
}

DeviceScene::DeviceScene(const Device& device, const FlatScene& flat)
    : features_(features_of(flat)),
      root_(flat.root),
      ground_(flat.ground),
      moves_(flat.moves()),
      nodes_(device, flat.nodes),
      triangles_(device, flat.triangles),
      cells_(device, flat.cells),
      steps_(device, flat.steps),
      surfaces_(device, flat.surfaces),
      frames_(device, flat.frames),
      instances_(device, flat.instances),
      motions_(device, flat.motions),
      moving_surfaces_(device, flat.moving_surfaces),
      moving_instances_(device, flat.moving_instances),
      refit_slots_(device, flat.refit_slots),
      refit_ends_(device, flat.refit_ends),
      materials_(device, flat.materials),
      lights_(device, flat.lights),
      environments_(device, flat.environments->entries),
      texels_(device, flat.environments->texels) {}

size_t DeviceScene::geometry_bytes() const {
  return nodes_.bytes() + triangles_.bytes() + cells_.bytes() + steps_.bytes() + surfaces_.bytes() + frames_.bytes() +
         instances_.bytes();
}

Event DeviceScene::move_to(double time, Kernel& transform_primitives, Queue& queue, const Events& after) const {
  if (!moves_) return {};
  const auto coarse = static_cast<float>(time);
  transform_primitives.with(glm::vec2(coarse, time - coarse), motions_, moving_surfaces_, count(moving_surfaces_),
                            moving_instances_, count(moving_instances_), refit_slots_, refit_ends_, count(refit_ends_),
                            surfaces_, frames_, instances_, nodes_);
  return queue.run(transform_primitives, {std::max<size_t>(moving_surfaces_.size(), 1)}, {kTransformGroup}, after);
}

}  // namespace kerf
