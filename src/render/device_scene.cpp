#include "render/device_scene.hpp"

#include <algorithm>

#include "compile/albedo_table.hpp"

namespace kerf {
namespace {

constexpr int kTransformGroup = 64;

/// The size of the arrays that can be large.
size_t bytes_if_it_fits(const CompiledScene& compiled, const WideBvhs& wide, const Device& device) {
  size_t total = 0;
  size_t largest = 0;
  const auto add = [&](const auto&... arrays) {
    total = ((arrays.size() * sizeof arrays[0]) + ...);
    largest = std::max({arrays.size() * sizeof arrays[0]...});
  };
  add(compiled.nodes, wide.nodes(), compiled.triangles, compiled.face_materials, compiled.cells, compiled.steps,
      compiled.surfaces, compiled.frames, compiled.instances, compiled.animated_surfaces, compiled.animated_instances,
      compiled.instance_shading, compiled.bitmaps, compiled.vertex_uvs, compiled.vertex_colors, compiled.lights,
      compiled.light_nodes, compiled.environments->texels, compiled.environments->envmap_cdf);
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

size_t DeviceScene::update(const CompiledScene& compiled) {
  if (uploads_.device().info().type == DeviceType::cpu) wide_bvhs_.update(compiled);
  bytes_ = bytes_if_it_fits(compiled, wide_bvhs_, uploads_.device());
  size_t sent = 0;
  const auto send = [&]<class T>(DeviceArray<T>& array, const auto& items, bool is_pristine = true) {
    sent += array.update(uploads_, SegmentedArray<T>(items), is_pristine);
  };
  // `transform_primitives` writes to these arrays.
  const bool instances_rest = animated_instances_.size() == 0;
  const bool surfaces_rest = animated_surfaces_.size() == 0;
  send(nodes_, compiled.nodes, instances_rest);
  send(instances_, compiled.instances, instances_rest);
  send(surfaces_, compiled.surfaces, surfaces_rest);
  send(frames_, compiled.frames, surfaces_rest);
  send(animated_instances_, compiled.animated_instances);
  send(animated_surfaces_, compiled.animated_surfaces);

  auto members = compiled.members;
  for (size_t i = 0; i < members.size(); ++i) members[i].wide_root = wide_bvhs_.root_for(compiled.instances[i].root);
  send(wide_nodes_, wide_bvhs_.nodes());
  send(members_, members);
  send(triangles_, compiled.triangles);
  send(face_materials_, compiled.face_materials);
  send(cells_, compiled.cells);
  send(steps_, compiled.steps);
  send(motions_, compiled.motions);
  send(refit_slots_, compiled.refit_slots);
  send(refit_ends_, compiled.refit_ends);
  send(instance_shading_, compiled.instance_shading);
  send(materials_, compiled.materials);
  send(textures_, compiled.textures);
  send(bitmaps_, compiled.bitmaps);
  send(vertex_uvs_, compiled.vertex_uvs);
  send(vertex_colors_, compiled.vertex_colors);
  send(lights_, compiled.lights);
  send(light_nodes_, compiled.light_nodes);
  const auto& environments = compiled.environments;
  send(environments_, environments->entries);
  send(texels_, member_of(environments, environments->texels));
  send(envmap_cdf_, member_of(environments, environments->envmap_cdf));
  uploads_.forget_launches();

  features_ = features_of(compiled);
  origin_ = compiled.origin;
  root_ = compiled.root;
  box_ = compiled.box;
  floor_ = compiled.floor;
  ground_height_ = compiled.ground_height;
  first_map_material_ = compiled.first_map_material;
  is_studio_ = compiled.is_studio;
  moves_ = compiled.moves();
  simple_light_count_ = compiled.simple_light_count;
  translucent_ = compiled.translucent;
  return sent;
}

const Buffer<glm::vec4>& DeviceScene::albedos() const {
  return albedos_ ? *albedos_ : albedos_.emplace(uploads_.device(), albedo_table());
}

size_t DeviceScene::geometry_bytes() const {
  return nodes_.bytes() + wide_nodes_.bytes() + triangles_.bytes() + cells_.bytes() + steps_.bytes() +
         surfaces_.bytes() + frames_.bytes() + instances_.bytes();
}

Event DeviceScene::move_to(double time, Kernel& transform_primitives, Queue& queue, const Events& after) const {
  if (!moves_) return {};
  const auto coarse = static_cast<float>(time);
  transform_primitives.with(glm::vec2(coarse, time - coarse), motions_, animated_surfaces_, animated_surfaces_.size(),
                            animated_instances_, animated_instances_.size(), refit_slots_, refit_ends_,
                            refit_ends_.size(), surfaces_, frames_, instances_, nodes_);
  return queue.run(transform_primitives, {std::max<size_t>(animated_surfaces_.size(), 1)},
                   transform_primitives.fitted({kTransformGroup}), after);
}

}  // namespace kerf
