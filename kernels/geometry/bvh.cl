// One step of BVH traversal. Instances, triangles and CSG cells share the same kinds of node.
#include "geometry/wide_bvh.cl"

// The entry and exit distances of both children on one axis, as integers. Some GPUs have a three-way integer min and
// max; integers order negative floats backwards, which can only enlarge a box.
INLINE int4 slab_distances(float4 spans, float forward, float backward, float to_near, float to_far) {
  return as_int4(madd(spans, forward, madd(spans.yxwz, backward, (float4)(to_near, to_far, to_near, to_far))));
}

INLINE bool is_node(NodeRef ref) { return ref < REF_TRIANGLES; }

// Software prefetch, for a CPU, which has no other work-item to hide memory latency. The first child follows its
// parent.
INLINE void prefetch_children(const Geometry* geometry, const global BvhNode* node) {
#if defined(__x86_64__) || defined(__aarch64__)
  const NodeRef second = node->children.y;
  if (is_node(second)) {
    __builtin_prefetch(geometry->nodes + second);
    __builtin_prefetch(node + 1);
    __builtin_prefetch(node + 2);
  } else {
    for (int i = -1; i <= 1; ++i) __builtin_prefetch(geometry->triangles + (second & REF_INDEX_MASK) + i);
  }
#endif
}

// Returns the nearer child that the ray hits and pushes the farther one; pops if it hits neither.
INLINE NodeRef traverse_node(const Geometry* geometry, NodeRef ref, const SlabRay* s, float tmin, float tmax,
                             Stack* stack) {
#if WIDE_NODES
  if (PREDICTED(ref >= REF_WIDE_NODE)) return traverse_wide_node(geometry, ref, s, tmin, tmax, stack);
#endif
  count_work(geometry->counts, STAGE_NODE);
  const global BvhNode* node = geometry->nodes + ref;
  if (HAS_TRIANGLES) prefetch_children(geometry, node);
  const int4 x = slab_distances(node->spans[0], s->forward.x, s->backward.x, s->to_near.x, s->to_far.x);
  const int4 y = slab_distances(node->spans[1], s->forward.y, s->backward.y, s->to_near.y, s->to_far.y);
  const int4 z = slab_distances(node->spans[2], s->forward.z, s->backward.z, s->to_near.z, s->to_far.z);
  const uint2 children = node->children;
  const float4 near = as_float4(max(max(max(x, y), z), as_int(tmin)));
  const float4 far = as_float4(min(min(min(x, y), z), as_int(tmax)));
  const bool hits_first = near.x <= far.y, hits_second = near.z <= far.w;

  // Branchless on a GPU, where divergence is costly; branching on a CPU, which predicts and speculates.
  if (LOCKSTEP) {
    const bool second_is_nearer = !hits_first | (hits_second & (near.z < near.x));
    if (hits_first & hits_second) push(stack, second_is_nearer ? children.x : children.y);
    return hits_first | hits_second ? (second_is_nearer ? children.y : children.x) : pop(stack);
  }
  if (!hits_first) return hits_second ? node->children.y : pop(stack);
  if (!hits_second) return node->children.x;
  if (near.z < near.x) {
    push(stack, node->children.x);
    return node->children.y;
  }
  push(stack, node->children.y);
  return node->children.x;
}
