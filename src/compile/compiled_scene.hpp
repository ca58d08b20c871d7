#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "bvh/builder.hpp"
#include "compile/blas_cache.hpp"
#include "compile/environments.hpp"
#include "scene/scene.hpp"
#include "types.h"

namespace kerf {

/// An instance with a transmissive interior.
struct Volume {
  std::uint32_t instance;
  Bounds bounds;  ///< At all times.
};

struct InstanceExtent {
  const Node::Shape* shape;  ///< Identifies its node, for as long as the scene lasts.
  Bounds bounds;             ///< In the world, if it does not move.
  glm::dmat4 build_frame;    ///< From its BLAS to its node's frame.
};

inline const gpu::Floor kNoFloor{.plane = glm::vec4(0), .instance = NO_INDEX};

/// A scene as the arrays that kernels read. `kernels/types.h` describes each.
struct CompiledScene {
  /// The device's world is the scene's, less this: see `choose_local_origin`. All positions below are in the device's.
  glm::dvec3 origin{0};
  std::uint32_t root = REF_END;
  FloatBox box{};  ///< Around all that is under the root, at all times.
  gpu::Floor floor = kNoFloor;
  /// In the scene's world, if the floor is the ground under a bare model. That is invisible from below.
  std::optional<double> ground_height;
  std::uint32_t first_map_material = NO_INDEX;
  SegmentedArray<gpu::BvhNode> nodes;
  SegmentedArray<gpu::Triangle> triangles;
  SegmentedArray<gpu::FaceMaterial> face_materials;  ///< With gaps for plain meshes.
  SegmentedArray<gpu::Cell> cells;
  SegmentedArray<gpu::DecisionStep> steps;
  SegmentedArray<gpu::Surface> surfaces;
  SegmentedArray<gpu::LocalFrame> frames;
  std::vector<gpu::Instance> instances;  ///< One for each object, and then the merged ones.
  std::vector<gpu::InstanceMembers> members;
  std::vector<InstanceExtent> extents;  ///< Of each object's instance, for the host.
  std::vector<NodePtr> split_objects;   ///< The unions that had surfaces in them, as they were compiled.

  std::vector<gpu::Motion> motions;
  std::vector<gpu::AnimatedTransform> animated_surfaces;
  std::vector<gpu::AnimatedTransform> animated_instances;
  std::vector<std::uint32_t> refit_slots;
  std::vector<std::uint32_t> refit_ends;

  std::vector<gpu::InstanceShading> instance_shading;
  std::vector<gpu::Material> materials;
  std::vector<gpu::Texture> textures;
  SegmentedArray<glm::u8vec4> bitmaps;
  /// Three a triangle, with gaps for the meshes that have none.
  SegmentedArray<glm::vec4> vertex_uvs, vertex_colors;
  std::vector<Volume> translucent;

  std::vector<gpu::Light> lights;
  std::uint32_t simple_light_count = 0;  ///< As in `gpu::TraceParams`.
  std::vector<gpu::LightNode> light_nodes;
  std::shared_ptr<const EnvironmentTable> environments;

  std::shared_ptr<const BlasCache> blases;  ///< For the next version of the scene.
  std::uint32_t surface_kinds = 0;          ///< A bit for each kind that a cell may test.
  bool has_mesh_objects = false;            ///< An instance has triangles.
  bool has_solids = false;                  ///< An instance other than the floor has cells.
  bool has_many_instances = false;          ///< Traversal must allow for a top-level BVH.
  bool is_studio = false;
  bool has_thin_glass = false;
  bool has_nesting = false;
  bool has_touching = false;

  [[nodiscard]] bool moves() const { return !animated_surfaces.empty() || !animated_instances.empty(); }
};

/// BLASes, bitmaps and environments that have not changed are shared with the `previous` version of the scene.
CompiledScene compile_scene(const Scene& scene, const CompiledScene* previous = nullptr,
                            const std::stop_token& stop = {});

/// For a scene that has changed only by `move_section`.
void update_section(CompiledScene& compiled, const Scene& scene);

inline bool is_sun_disc(const gpu::Light& light) { return light.kind == gpu::LIGHT_SUN && light.extent.x > 0; }

}  // namespace kerf
