#pragma once

#include <cstdint>
#include <functional>
#include <glm/glm.hpp>
#include <span>
#include <stop_token>
#include <vector>

#include "scene/bounds.hpp"
#include "types.h"

namespace kerf {

struct FloatBox {
  glm::vec3 low, high;
};

/// The box in floats, widened by the rounding error of each of its coordinates.
FloatBox float_box(const Bounds& bounds);

/// The same for triangles. Their intersection test mixes the axes, so each is off by the error of the largest.
FloatBox triangle_box(const Bounds& bounds);

inline Bounds child_box(const gpu::BvhNode& node, int child) {
  const auto side = [&](int lane) { return glm::dvec3(node.spans[0][lane], node.spans[1][lane], node.spans[2][lane]); };
  return {side(2 * child), side(2 * child + 1)};
}

struct BvhConfig {
  std::uint32_t first_leaf;  ///< The `NodeRef` of the first primitive in `Bvh::order`; the others follow it.
  int max_leaf_size = 1;
  std::uint32_t first_lone_item = NO_INDEX;  ///< The items from this one on get leaves of their own.
  int max_depth = gpu::MAX_BVH_DEPTH;        ///< At least the binary logarithm of the number of items.
  float step_cost = 1;                       ///< The SAH cost of a node, relative to one primitive test.
  std::stop_token stop;
};

struct Bvh {
  std::uint32_t root = REF_END;
  std::vector<std::uint32_t> order;  ///< The items in the order in which leaves refer to them.
};

/// Throws if a `NodeRef` cannot name so many items.
void require_leaves_fit(size_t count);

/// Appends a binned SAH tree over so many boxes to `nodes`, parents first. Many threads call `box_of`.
Bvh build_bvh(size_t count, const std::function<FloatBox(std::uint32_t)>& box_of, const BvhConfig& config,
              std::vector<gpu::BvhNode>& nodes);

inline Bvh build_bvh(std::span<const FloatBox> boxes, const BvhConfig& config, std::vector<gpu::BvhNode>& nodes) {
  return build_bvh(
      boxes.size(), [&](std::uint32_t i) { return boxes[i]; }, config, nodes);
}

}  // namespace kerf
