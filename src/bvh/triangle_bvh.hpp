#pragma once

#include "bvh/builder.hpp"
#include "scene/mesh.hpp"

namespace kerf {

struct TriangleBvh : Bvh {
  bool has_splits = false;  ///< A ray may then meet one triangle in several leaves.
};

/// Appends a tree over a mesh's triangles to `nodes`. With `may_split`, those that fill little of their
/// boxes are referred to by several leaves with smaller ones. Each is in `order` once.
TriangleBvh build_triangle_bvh(const Mesh& mesh, bool may_split, std::vector<gpu::BvhNode>& nodes,
                               const std::stop_token& stop);

}  // namespace kerf
