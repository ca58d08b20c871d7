#pragma once

#include <cstdint>

#include "bvh/instance_transform.hpp"
#include "types.h"

namespace kerf {

/// A mesh or a solid whose own BVH is built.
struct Blas {
  std::uint32_t root = REF_END;
  Bounds bounds;              ///< Of its surface.
  glm::dmat4 build_frame{1};  ///< The frame that it was built in, within its node's.
  MaterialId material = 0;
  const Node::Shape* shape = nullptr;
  std::uint32_t first_leaf = 0;  ///< Of its triangles or cells.
  std::uint32_t leaf_count = 0;
  bool emits = false;        ///< Some of it may.
  bool translucent = false;  ///< It has an inside that light gets into.
  bool inside_out = false;
  bool convex = false;
  bool clipped = false;
};

struct BlasInstance {
  Blas blas;
  InstanceTransform placement;
  std::uint32_t instance = NO_INDEX;
};

}  // namespace kerf
