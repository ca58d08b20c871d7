// Eight-wide BVHs, for a CPU, which tests the eight boxes with one vector instruction for each plane.
#pragma once

#include <span>
#include <vector>

#include "types.h"

namespace kerf {

/// Binary nodes whose `NodeRef`s start at `first`. They may refer to nodes that come before them.
struct NodeSpan {
  std::span<const gpu::BvhNode> nodes;
  gpu::NodeRef first = 0;

  [[nodiscard]] bool holds(gpu::NodeRef ref) const { return ref >= first && ref - first < nodes.size(); }
  const gpu::BvhNode& operator[](gpu::NodeRef ref) const { return nodes[ref - first]; }
};

struct WideForest {
  std::vector<gpu::WideNode> nodes;
  std::vector<gpu::NodeRef> roots;
};

/// Collapses the trees below `roots` into wide nodes whose indices start at `first_index`. Children that are outside
/// the span, or below `MAX_WIDE_DEPTH` wide nodes, keep their `NodeRef`s.
WideForest collapse_bvh(const NodeSpan& binary, std::span<const gpu::NodeRef> roots, std::uint32_t first_index);

}  // namespace kerf
