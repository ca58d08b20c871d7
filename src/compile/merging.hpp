// Objects that share a transform, such as the materials of one mesh file, are traced through one BVH. A ray then enters
// one instance, and objects that overlap are not searched one after the other.
#pragma once

#include "compile/blas.hpp"

namespace kerf {

/// The most levels that a merged BVH has above its members' own nodes.
constexpr int kMaxMergedDepth = 24;

/// A leaf of the top-level BVH: one instance, or several that are merged.
struct InstanceGroup {
  std::vector<BlasInstance*> members;  ///< In the order of their triangles.
  gpu::NodeRef root = REF_END;         ///< Of the merged BVH.
};

/// Puts each instance into one group, and appends the merged BVHs to `nodes`, which holds the linked BLASes.
std::vector<InstanceGroup> merge_instances(std::vector<BlasInstance>& instances, SegmentedArray<gpu::BvhNode>& nodes);

}  // namespace kerf
