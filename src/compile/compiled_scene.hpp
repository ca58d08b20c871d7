#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "compile/environments.hpp"
#include "scene/scene.hpp"
#include "types.h"

namespace kerf {

/// An instance that light can get into.
struct Volume {
  std::uint32_t instance;
  Bounds bounds;  ///< At all times.
};

/// The ground that a bare model stands on. It is gone for an eye below it.
struct Ground {
  double height;
  std::uint32_t root_without;
};

struct Cells;

/// Where a mesh's BVH and triangles are.
struct MeshTree {
  std::uint32_t root;
  std::uint32_t first_triangle;
  std::uint32_t first_node, end_node;
};

/// A scene as the arrays that kernels read. `kernels/types.h` describes each.
struct CompiledScene {
  std::uint32_t root = REF_END;
  std::optional<Ground> ground;
  std::vector<gpu::BvhNode> nodes;
  std::vector<gpu::Triangle> triangles;
  std::vector<gpu::Cell> cells;
  std::vector<gpu::DecisionStep> steps;
  std::vector<gpu::Surface> surfaces;
  std::vector<gpu::LocalFrame> frames;
  std::vector<gpu::Instance> instances;

  std::vector<gpu::Motion> motions;
  std::vector<gpu::AnimatedTransform> animated_surfaces;
  std::vector<gpu::AnimatedTransform> animated_instances;
  std::vector<std::uint32_t> refit_slots;
  std::vector<std::uint32_t> refit_ends;

  std::vector<gpu::InstanceShading> instance_shading;
  std::vector<gpu::Material> materials;
  std::vector<gpu::Texture> textures;
  std::vector<glm::u8vec4> bitmaps;
  /// Three a triangle, as far as the last one that has any.
  std::vector<glm::vec4> vertex_uvs, vertex_colors;
  std::vector<Volume> translucent;

  std::vector<gpu::Light> lights;
  std::uint32_t simple_light_count = 0;  ///< As in `gpu::TraceParams`.
  std::vector<gpu::LightNode> light_nodes;
  std::shared_ptr<const EnvironmentTable> environments;

  /// For the next version of the scene. Cells are kept by a digest of their solid, and only if there was an earlier
  /// one.
  std::map<const Mesh*, MeshTree> mesh_trees;
  std::map<size_t, std::shared_ptr<const Cells>> known_cells;

  bool has_mesh_objects = false;
  bool has_thin_glass = false;  ///< Of glass.
  bool has_nesting = false;
  bool has_touching = false;

  [[nodiscard]] bool moves() const { return !animated_surfaces.empty() || !animated_instances.empty(); }
};

/// What has not changed since an `previous` version of the scene, and is slow to make, is taken from that.
/// Its meshes must still exist.
CompiledScene compile_scene(const Scene& scene, const CompiledScene* previous = nullptr,
                            const std::stop_token& stop = {});

inline bool is_sun_disc(const gpu::Light& light) { return light.kind == gpu::LIGHT_SUN && light.extent.x > 0; }

/// The index that the next item of `items` will have.
template <class T>
std::uint32_t next_index(const std::vector<T>& items) {
  return static_cast<std::uint32_t>(items.size());
}

}  // namespace kerf
