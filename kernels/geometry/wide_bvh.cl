// One step of traversal through an eight-wide node.
#include "geometry/geometry.cl"
#include "geometry/slabs.cl"

#if WIDE_NODES
enum { CACHE_LINE = 64 };

// A bit for each lane that is true. PoCL knows the CPU when it parses a kernel, and Intel's runtime does not.
INLINE uint mask_of(int8 lanes) {
#if defined(__AVX2__)
  return __builtin_ia32_movmskps256(as_float8(lanes));
#else
  const int8 bits = lanes & (int8)(1, 2, 4, 8, 16, 32, 64, 128);
  const int4 fours = bits.lo | bits.hi;
  return fours.x | fours.y | fours.z | fours.w;
#endif
}

// As integers, like `slab_distances`.
INLINE int8 plane_distances(const global WideNode* node, size_t plane, float inverse, float offset) {
  return as_int8(madd(*(const global float8*)node->planes[plane], (float8)(inverse), (float8)(offset)));
}

// Removes the first child from the mask `hits`, and prefetches it.
INLINE StackEntry take_child(const Geometry* geometry, const global WideNode* node, int8 distances, uint* hits) {
  const uint lane = __builtin_ctz(*hits);
  *hits &= *hits - 1;
  const NodeRef ref = node->children[lane];
  const uint index = ref & REF_INDEX_MASK;
  const global char* data = ref < REF_TRIANGLES ? (const global char*)(geometry->wide_nodes + index)
                                                : (const global char*)(geometry->triangles + index);
  for (size_t i = 0; i < sizeof(WideNode); i += CACHE_LINE) __builtin_prefetch(data + i);
  return upsample(distances[lane], ref);
}

// Returns the nearest child that the ray hits and pushes the others, the farthest first; pops if it hits none.
INLINE NodeRef traverse_wide_node(const Geometry* geometry, NodeRef ref, const SlabRay* s, float tmin, float tmax,
                                  Stack* stack) {
  const global WideNode* node = geometry->wide_nodes + (ref - REF_WIDE_NODE);
  __builtin_prefetch(node->children);
  const float3 inverse = s->forward + s->backward;
  const size_t x = inverse.x < 0, y = 2 + (inverse.y < 0), z = 4 + (inverse.z < 0);
  const int8 near =
      max(max(plane_distances(node, x, inverse.x, s->to_near.x), plane_distances(node, y, inverse.y, s->to_near.y)),
          max(plane_distances(node, z, inverse.z, s->to_near.z), as_int(tmin)));
  const int8 far = min(
      min(plane_distances(node, x ^ 1, inverse.x, s->to_far.x), plane_distances(node, y ^ 1, inverse.y, s->to_far.y)),
      min(plane_distances(node, z ^ 1, inverse.z, s->to_far.z), as_int(tmax)));
  uint hits = mask_of(as_float8(near) <= as_float8(far));
  if (hits == 0) return pop_within(stack, tmax);
  if ((hits & (hits - 1)) == 0) return node->children[__builtin_ctz(hits)];

  // An insertion sort without branches on the distances, which cannot be predicted.
  StackEntry nearest = take_child(geometry, node, near, &hits);
  StackEntry* pushed = top_of(stack);
  size_t count = 0;
  do {
    const StackEntry entry = take_child(geometry, node, near, &hits);
    StackEntry farther = max(entry, nearest);
    nearest = min(entry, nearest);
    for (size_t i = 0; i < count; ++i) {
      const StackEntry other = pushed[i];
      pushed[i] = max(other, farther);
      farther = min(other, farther);
    }
    pushed[count++] = farther;
  } while (hits != 0);
  stack->bytes += count * sizeof(StackEntry);
  return nearest;
}
#endif
