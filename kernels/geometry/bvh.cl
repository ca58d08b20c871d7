// One step down a binary BVH. Objects, triangles and CSG cells all hang from the same kind of node.
#include "geometry/geometry.cl"

// A ray prepared for boxes. Along each axis one of `forward` and `backward` is the reciprocal of its direction and the
// other is zero, so multiply-adds alone tell a box's near side from its far one. GPUs have half as many units for
// minima and maxima.
typedef struct {
  float3 forward, backward, to_near, to_far;
} Slabs;

// Every box is widened by the rounding error of the ray's origin, at no cost per box, so a ray that touches a
// primitive never misses its box. The host has already widened boxes by the error of their own coordinates.
INLINE Slabs slabs_of(Ray ray) {
  const float3 d = ray.direction;
  const float3 inverse = clamp((float3)(reciprocal(d.x), reciprocal(d.y), reciprocal(d.z)), -1e20f, 1e20f);
  const float3 margin = 2 * ROUNDING * magnitude(ray.origin) * fabs(inverse);
  const Slabs slabs = {max(inverse, 0.0f), min(inverse, 0.0f), madd(-ray.origin, inverse, -margin),
                       madd(-ray.origin, inverse, margin)};
  return slabs;
}

// The part of [tmin, tmax] that lies in a box; none if x > y.
INLINE float2 clip_to_box(const Slabs* slabs, float3 low, float3 high, float tmin, float tmax) {
  const float3 near = madd(low, slabs->forward, madd(high, slabs->backward, slabs->to_near));
  const float3 far = madd(high, slabs->forward, madd(low, slabs->backward, slabs->to_far));
  return (float2)(max(max3(near), tmin), min(min3(far), tmax));
}

// Where the ray enters and leaves a node's two boxes along one axis, as bits. Some GPUs compare three integers at once;
// and integers, which order negative distances backwards, can only make a box seem larger.
INLINE int4 crossings(float4 spans, float forward, float backward, float to_near, float to_far) {
  return as_int4(madd(spans, forward, madd(spans.yxwz, backward, (float4)(to_near, to_far, to_near, to_far))));
}

// The links that wait their turn. The builder bounds the depth of a tree, so it cannot overflow.
typedef struct {
  uint* links;
  size_t bytes;
} Stack;

INLINE uint* top_of(const Stack* stack) { return (uint*)((char*)stack->links + stack->bytes); }

INLINE void push(Stack* stack, uint link) {
  *top_of(stack) = link;
  stack->bytes += sizeof(uint);
}

INLINE uint pop(Stack* stack) {
  stack->bytes -= sizeof(uint);
  return *top_of(stack);
}

INLINE bool is_node(uint link) { return link < LINK_TRIANGLES; }

// A CPU has no other work-item to run while it waits for memory, so it asks early. The first child follows its parent.
INLINE void prefetch_children(const Geometry* geometry, const global BvhNode* node) {
#if defined(__x86_64__) || defined(__aarch64__)
  const uint second = node->links.y;
  if (is_node(second)) {
    __builtin_prefetch(geometry->nodes + second);
    __builtin_prefetch(node + 1);
    __builtin_prefetch(node + 2);
  } else {
    for (int i = -1; i <= 1; ++i) __builtin_prefetch(geometry->triangles + (second & LINK_INDEX_MASK) + i);
  }
#endif
}

// Returns the nearer child that the ray meets and pushes the farther one; pops if it meets neither.
INLINE uint descend(const Geometry* geometry, uint link, const Slabs* s, float tmin, float tmax, Stack* stack) {
  if (COUNTS_WORK) ++geometry->work->steps;
  const global BvhNode* node = geometry->nodes + link;
  if (HAS_TRIANGLES) prefetch_children(geometry, node);
  const int4 x = crossings(node->spans[0], s->forward.x, s->backward.x, s->to_near.x, s->to_far.x);
  const int4 y = crossings(node->spans[1], s->forward.y, s->backward.y, s->to_near.y, s->to_far.y);
  const int4 z = crossings(node->spans[2], s->forward.z, s->backward.z, s->to_near.z, s->to_far.z);
  const uint2 links = node->links;
  const float4 near = as_float4(max(max(max(x, y), z), as_int(tmin)));
  const float4 far = as_float4(min(min(min(x, y), z), as_int(tmax)));
  const bool meets_first = near.x <= far.y, meets_second = near.z <= far.w;

  // Work-items in lockstep pay for every branch that any of them takes; a CPU guesses its way and runs ahead.
  if (LOCKSTEP) {
    const bool second_leads = !meets_first | (meets_second & (near.z < near.x));
    if (meets_first & meets_second) push(stack, second_leads ? links.x : links.y);
    return meets_first | meets_second ? (second_leads ? links.y : links.x) : pop(stack);
  }
  if (!meets_first) return meets_second ? node->links.y : pop(stack);
  if (!meets_second) return node->links.x;
  if (near.z < near.x) {
    push(stack, node->links.x);
    return node->links.y;
  }
  push(stack, node->links.y);
  return node->links.x;
}
