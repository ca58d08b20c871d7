#include "render/device_scene.hpp"

#include <algorithm>

#include "compile/albedo_table.hpp"

namespace kerf {
namespace {

constexpr int kTransformGroup = 64;

template <class T>
cl_uint count(const Buffer<T>& buffer) {
  return static_cast<cl_uint>(buffer.size());
}

/// Of the arrays that can be large.
size_t bytes_if_it_fits(const CompiledScene& compiled, const Device& device) {
  size_t total = 0;
  size_t largest = 0;
  const auto add = [&](const auto&... arrays) {
    total = (std::span(arrays).size_bytes() + ...);
    largest = std::max({std::span(arrays).size_bytes()...});
  };
  add(compiled.nodes, compiled.triangles, compiled.cells, compiled.steps, compiled.surfaces, compiled.frames,
      compiled.instances, compiled.animated_surfaces, compiled.animated_instances, compiled.instance_shading,
      compiled.bitmaps, compiled.vertex_uvs, compiled.vertex_colors, compiled.lights, compiled.light_nodes,
      compiled.environments->texels, compiled.environments->envmap_cdf);
  const auto& info = device.info();
  if (total > info.memory_bytes)
    fail("the scene is too large: it needs {} MiB, and {} has {} MiB", total >> 20, info.name, info.memory_bytes >> 20);
  if (const auto most = device.largest_buffer_bytes(); largest > most) {
    fail("the scene is too large: it needs {} MiB in one piece, and {} allows {} MiB", largest >> 20, info.name,
         most >> 20);
  }
  return total;
}

}  // namespace

DeviceScene::DeviceScene(const Device& device, const CompiledScene& compiled, const DeviceScene* previous)
    : bytes_(bytes_if_it_fits(compiled, device)),
      environment_table_(compiled.environments),
      features_(features_of(compiled)),
      root_(compiled.root),
      ground_(compiled.ground),
      moves_(compiled.moves()),
      simple_light_count_(compiled.simple_light_count),
      translucent_(compiled.translucent),
      nodes_(device, compiled.nodes),
      triangles_(device, compiled.triangles),
      cells_(device, compiled.cells),
      steps_(device, compiled.steps),
      surfaces_(device, compiled.surfaces),
      frames_(device, compiled.frames),
      instances_(device, compiled.instances),
      motions_(device, compiled.motions),
      animated_surfaces_(device, compiled.animated_surfaces),
      animated_instances_(device, compiled.animated_instances),
      refit_slots_(device, compiled.refit_slots),
      refit_ends_(device, compiled.refit_ends),
      instance_shading_(device, compiled.instance_shading),
      materials_(device, compiled.materials),
      albedos_(previous != nullptr ? previous->albedos_ : Buffer(device, albedo_table())),
      textures_(device, compiled.textures),
      bitmaps_(device, compiled.bitmaps),
      vertex_uvs_(device, compiled.vertex_uvs),
      vertex_colors_(device, compiled.vertex_colors),
      lights_(device, compiled.lights),
      light_nodes_(device, compiled.light_nodes),
      environments_(device, compiled.environments->entries) {
  const bool shares = previous != nullptr && previous->environment_table_ == environment_table_;
  texels_ = shares ? previous->texels_ : Buffer(device, environment_table_->texels);
  envmap_cdf_ = shares ? previous->envmap_cdf_ : Buffer(device, environment_table_->envmap_cdf);
}

size_t DeviceScene::geometry_bytes() const {
  return nodes_.bytes() + triangles_.bytes() + cells_.bytes() + steps_.bytes() + surfaces_.bytes() + frames_.bytes() +
         instances_.bytes();
}

Event DeviceScene::move_to(double time, Kernel& transform_primitives, Queue& queue, const Events& after) const {
  if (!moves_) return {};
  const auto coarse = static_cast<float>(time);
  transform_primitives.with(glm::vec2(coarse, time - coarse), motions_, animated_surfaces_, count(animated_surfaces_),
                            animated_instances_, count(animated_instances_), refit_slots_, refit_ends_,
                            count(refit_ends_), surfaces_, frames_, instances_, nodes_);
  return queue.run(transform_primitives, {std::max<size_t>(animated_surfaces_.size(), 1)},
                   transform_primitives.fitted({kTransformGroup}), after);
}

}  // namespace kerf
