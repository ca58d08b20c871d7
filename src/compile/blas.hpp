#pragma once

#include <map>
#include <stop_token>

#include "csg/lowering.hpp"
#include "util/segmented_array.hpp"

namespace kerf {

/// A bottom-level acceleration structure: the BVH of one mesh or solid, and all that its leaves refer to.
struct Blas {
  /// Where its parts start in the scene's arrays. The indices in it are valid for these.
  struct Offsets {
    std::uint32_t nodes = 0, triangles = 0, cells = 0, steps = 0, surfaces = 0, frames = 0, motions = 0;
    bool operator==(const Offsets&) const = default;
  };

  Offsets offsets;
  gpu::NodeRef root = REF_END;
  Bounds bounds;  ///< Of its surface.
  std::vector<gpu::BvhNode> nodes;
  bool has_splits = false;  ///< Some triangles are in several leaves.

  // These hold no indices, so relocated copies share them.
  SegmentedArray<gpu::Triangle>::Items triangles;
  SegmentedArray<glm::vec4>::Items vertex_uvs, vertex_colors;

  // Of a solid.
  glm::dmat4 build_frame{1};  ///< The frame that it was built in, within its node's.
  std::vector<gpu::FaceMaterial> face_materials;
  std::vector<gpu::Cell> cells;
  std::vector<gpu::DecisionStep> steps;
  std::vector<gpu::Surface> surfaces;
  std::vector<gpu::LocalFrame> frames;
  std::vector<gpu::Motion> motions;
  std::vector<gpu::AnimatedTransform> animated_surfaces;
  std::vector<MeshOperand> meshes;     ///< Only cells test them.
  std::vector<MeshPtr> hashed_meshes;  ///< Keeps the addresses in the solid's hash in use.
  std::uint32_t surface_kinds = 0;     ///< A bit for each kind in `surfaces`.

  [[nodiscard]] std::uint32_t triangle_count() const { return triangles ? next_index(*triangles) : 0; }
  /// The leaves that are sampled as lights: its triangles or, if it has none, its cells. As `leaf_of` numbers them.
  [[nodiscard]] std::uint32_t first_leaf() const { return triangles ? offsets.triangles : REF_CELL + offsets.cells; }
  [[nodiscard]] std::uint32_t leaf_count() const { return triangles ? triangle_count() : next_index(cells); }

  void relocate(const Offsets& to);
  void remap_materials(const std::map<MaterialId, MaterialId>& replacements);
};

Blas build_blas(const Mesh& mesh, bool may_split, const std::stop_token& stop);
Blas build_blas(const Node& solid, Inherited inherited, const std::stop_token& stop);

/// One object of the scene.
struct BlasInstance {
  const Blas* blas = nullptr;
  const Node::Shape* shape = nullptr;
  MaterialId material = 0;
  bool emits = false;        ///< Some of it may.
  bool translucent = false;  ///< It is transmissive, with an interior.
  gpu::uchar faces = gpu::FACES_OUTWARD;
  bool convex = false;
  bool clipped = false, capped = false;  ///< By the section.
  InstanceTransform transform;
  std::uint32_t index = NO_INDEX;  ///< Of its `gpu::Instance`.

  [[nodiscard]] bool is_mesh() const { return std::holds_alternative<MeshPtr>(*shape); }
};

}  // namespace kerf
