#pragma once

#include <cstdint>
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

struct BvhConfig {
  std::uint32_t first_leaf;  ///< The `NodeRef` of the first primitive in `Bvh::order`; the others follow it.
  int max_leaf_size = 1;
  float step_cost = 1;  ///< The SAH cost of a node, relative to one primitive test.
  std::stop_token stop;
};

struct Bvh {
  std::uint32_t root = REF_END;
  std::vector<std::uint32_t> order;  ///< The items in the order in which leaves refer to them.
};

/// Throws if a `NodeRef` cannot name so many items.
void require_leaves_fit(size_t count);

/// Appends a binned SAH tree over `boxes` to `nodes`, parents first. It is no deeper than `MAX_BVH_DEPTH`.
Bvh build_bvh(std::span<const FloatBox> boxes, const BvhConfig& config, std::vector<gpu::BvhNode>& nodes);

}  // namespace kerf
