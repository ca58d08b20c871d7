#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "scene/scene.hpp"
#include "types.h"

namespace kerf {

struct EnvironmentTable {
  std::vector<std::shared_ptr<const Image>> sources;
  std::vector<gpu::Environment> entries;
  std::vector<std::array<std::uint16_t, 4>> texels;
};

/// The ground that a bare model stands on. It is gone for an eye below it.
struct Ground {
  double height;
  std::uint32_t root_without;
};

/// A scene as the arrays that kernels read. `kernels/types.h` describes each.
struct FlatScene {
  std::uint32_t root = LINK_END;
  std::optional<Ground> ground;
  std::vector<gpu::BvhNode> nodes;
  std::vector<gpu::Triangle> triangles;
  std::vector<gpu::Cell> cells;
  std::vector<gpu::Step> steps;
  std::vector<gpu::Surface> surfaces;
  std::vector<gpu::Frame> frames;
  std::vector<gpu::Instance> instances;

  std::vector<gpu::Motion> motions;
  std::vector<gpu::Mover> moving_surfaces;
  std::vector<gpu::Mover> moving_instances;
  std::vector<std::uint32_t> refit_slots;
  std::vector<std::uint32_t> refit_ends;

  std::vector<gpu::Material> materials;
  std::vector<gpu::Light> lights;
  std::shared_ptr<const EnvironmentTable> environments;

  bool has_mesh_objects = false;

  [[nodiscard]] bool moves() const { return !moving_surfaces.empty() || !moving_instances.empty(); }
};

/// What has not changed since an `earlier` version of the scene, and is slow to make, is shared with that.
FlatScene flatten(const Scene& scene, const FlatScene* earlier = nullptr);

/// The index that the next item of `items` will have.
template <class T>
std::uint32_t next_index(const std::vector<T>& items) {
  return static_cast<std::uint32_t>(items.size());
}

}  // namespace kerf
