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
size_t bytes_if_it_fits(const FlatScene& flat, const Device& device) {
  size_t total = 0;
  size_t largest = 0;
  const auto add = [&](const auto&... arrays) {
    total = (std::span(arrays).size_bytes() + ...);
    largest = std::max({std::span(arrays).size_bytes()...});
  };
  add(flat.nodes, flat.triangles, flat.cells, flat.steps, flat.surfaces, flat.frames, flat.instances,
      flat.moving_surfaces, flat.moving_instances, flat.roles, flat.bitmaps, flat.corner_places, flat.corner_colors,
      flat.lights, flat.light_nodes, flat.environments->texels, flat.environments->bright_texels);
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

DeviceScene::DeviceScene(const Device& device, const FlatScene& flat, const DeviceScene* earlier)
    : bytes_(bytes_if_it_fits(flat, device)),
      environment_table_(flat.environments),
      features_(features_of(flat)),
      root_(flat.root),
      ground_(flat.ground),
      moves_(flat.moves()),
      lamp_count_(flat.lamp_count),
      translucent_(flat.translucent),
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
      roles_(device, flat.roles),
      materials_(device, flat.materials),
      albedos_(earlier != nullptr ? earlier->albedos_ : Buffer(device, albedo_table())),
      textures_(device, flat.textures),
      bitmaps_(device, flat.bitmaps),
      corner_places_(device, flat.corner_places),
      corner_colors_(device, flat.corner_colors),
      lights_(device, flat.lights),
      light_nodes_(device, flat.light_nodes),
      environments_(device, flat.environments->entries) {
  const bool shares = earlier != nullptr && earlier->environment_table_ == environment_table_;
  texels_ = shares ? earlier->texels_ : Buffer(device, environment_table_->texels);
  bright_texels_ = shares ? earlier->bright_texels_ : Buffer(device, environment_table_->bright_texels);
}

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
  return queue.run(transform_primitives, {std::max<size_t>(moving_surfaces_.size(), 1)},
                   transform_primitives.fitted({kTransformGroup}), after);
}

}  // namespace kerf
