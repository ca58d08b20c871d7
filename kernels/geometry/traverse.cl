// Two-level BVH traversal, the same for every ray: camera, shadow, bounce and `cast`.
#include "geometry/section.cl"

// A kernel whose lanes take new rays as theirs end does better with short turns, and defines this as less.
#ifndef TRIANGLES_PER_TURN
#define TRIANGLES_PER_TURN MAX_LEAF_TRIANGLES
#endif

typedef enum { CLOSEST_HIT, ANY_HIT } Query;

// While-while traversal (Aila and Laine 2009): work-items in lockstep all reach a leaf before any tests one. Among
// triangles, which are cheap, they wait for at most PATIENCE steps.
INLINE NodeRef traverse_inner_nodes(const Geometry* geometry, NodeRef ref, const TraversalState* state, float tmin,
                                    float tmax, Stack* stack) {
  // Unrolling pays only in a small kernel, which defines UNROLLS_STEPS.
#if UNROLLS_STEPS && LOCKSTEP
#pragma unroll
#else
#pragma unroll 1
#endif
  for (int steps = 0; !LOCKSTEP || !HAS_TRIANGLES || steps < PATIENCE; ++steps) {
    if (!is_node(ref)) break;
    if (COUNT_TRAVERSAL) geometry->counts->ref = ref;
    ref = traverse_node(geometry, ref, &state->slabs, tmin, tmax, stack);
  }
  return ref;
}

INLINE bool is_leaf(NodeRef ref) { return !is_node(ref) && ref < REF_INSTANCE; }
INLINE bool is_instance(NodeRef ref) { return ref >= REF_INSTANCE && ref < REF_LEAVE_INSTANCE; }

// Cuts a leaf down to the triangles of one turn, and returns the rest of it, or REF_END.
INLINE NodeRef split_leaf(NodeRef* leaf) {
  const uint count = (*leaf >> REF_COUNT_SHIFT & (MAX_LEAF_TRIANGLES - 1)) + 1;
  if (!HAS_TRIANGLES || *leaf >= REF_CELL || count <= TRIANGLES_PER_TURN) return REF_END;
  const NodeRef rest = *leaf + TRIANGLES_PER_TURN - (TRIANGLES_PER_TURN << REF_COUNT_SHIFT);
  *leaf -= (count - TRIANGLES_PER_TURN) << REF_COUNT_SHIFT;
  return rest;
}

INLINE bool is_skipped(NodeRef ref, uint2 skipped) {
  return (!LOCKSTEP && skipped.x != NO_INDEX && ref == REF_INSTANCE + skipped.x) |
         (skipped.y != NO_INDEX && ref == REF_INSTANCE + skipped.y);
}

// Makes the compiler recompute values derived from the ray. Keeping them would spill under a register cap, and
// takes 17 registers on AMD.
INLINE Ray rematerialized(Ray ray) {
  float x = ray.direction.x, y = ray.direction.y, z = ray.direction.z;
#if INLINE_PTX && defined(CAPS_REGISTERS)
  __asm__ volatile("" : "+f"(x), "+f"(y), "+f"(z));
#elif defined(__AMDGCN__)
  __asm__ volatile("" : "+v"(x), "+v"(y), "+v"(z));
#endif
  ray.direction = (float3)(x, y, z);
  return ray;
}

INLINE void intersect_floor(const Geometry* geometry, Ray ray, float tmin, Hit* hit) {
  if (COUNT_TRAVERSAL) {
    geometry->counts->instance = geometry->floor.instance;
    geometry->counts->ref = REF_CELL | geometry->floor.cell;
    if (max_abs(geometry->floor.plane.xyz) > 0) count_work(geometry->counts, STAGE_SURFACE);
  }
  const Classification side = classify_plane(geometry->floor.plane, ray, tmin);
  if (!(side.t_next <= hit->t && side.t_next * max_abs(ray.direction) < SCENE_EXTENT)) return;
  hit->t = side.t_next;
  hit->instance = geometry->floor.instance;
  hit->surface = geometry->floor.surface;
  hit->cell = geometry->floor.cell;
  hit->terminal = geometry->floor.terminal | (side.inside ? HIT_EXITING : 0);
}

// A traversal is begun, advanced until it returns REF_END, and finished. `intersect_scene` does all three.
INLINE NodeRef begin_traversal(const Geometry* geometry, Ray ray, float tmin, Query query, uint2 skipped,
                               TraversalState* state, Stack* stack, Hit* hit) {
  stack->bytes = 0;
  push(stack, REF_END);
  *state = traversal_state(NO_INDEX, ray);
  if (HAS_FLOOR && skipped.y != geometry->floor.instance) intersect_floor(geometry, ray, tmin, hit);
  if (HAS_FLOOR && query == ANY_HIT && is_hit(*hit)) return REF_END;
  if (HAS_MANY_INSTANCES) return geometry->root;
  if (geometry->root == REF_END || is_skipped(geometry->root, skipped)) return REF_END;
  return enter_instance(geometry, geometry->root, ray, state);
}

// Goes on to the next leaf, or for a few steps, and tests that leaf.
INLINE NodeRef advance_traversal(const Geometry* geometry, NodeRef ref, Ray ray, float tmin, Query query, uint2 skipped,
                                 TraversalState* state, Stack* stack, Hit* hit) {
  ref = traverse_inner_nodes(geometry, ref, state, tmin, hit->t, stack);
  // The slabs may still be those of the instance before a skipped one, so it is left like any other.
  if (HAS_MANY_INSTANCES && is_skipped(ref, skipped)) ref = REF_LEAVE_INSTANCE;
  if (HAS_MANY_INSTANCES && is_instance(ref)) {
    push(stack, REF_LEAVE_INSTANCE);
    ref = enter_instance(geometry, ref, ray, state);
    ref = traverse_inner_nodes(geometry, ref, state, tmin, hit->t, stack);
  }
  if (is_leaf(ref)) {
    const NodeRef rest = split_leaf(&ref);
    const bool found = HAS_SECTION ? intersect_clipped_leaf(geometry, ref, state, ray, tmin, hit)
                                   : intersect_leaf(geometry, ref, state, tmin, hit);
    if (found) hit->instance = state->instance;
    ref = found && query == ANY_HIT ? REF_END : rest != REF_END ? rest : pop_within(stack, hit->t);
  }
  if (HAS_MANY_INSTANCES && ref == REF_LEAVE_INSTANCE) {
    ref = pop_within(stack, hit->t);
    if (is_node(ref)) state->slabs = slab_ray(rematerialized(ray));
  }
  return ref;
}

INLINE void finish_traversal(const Geometry* geometry, Ray ray, float tmin, Query query, uint2 skipped,
                             StackEntry* entries, Hit* hit) {
  if (HAS_MERGED_INSTANCES && query == CLOSEST_HIT && is_hit(*hit)) hit->instance = member_at(geometry, *hit);
  if (HAS_SECTION && geometry->root != REF_END && !(query == ANY_HIT && is_hit(*hit)))
    intersect_cap(geometry, ray, tmin, skipped.y, entries, hit);
}

// `skipped` holds two instances to ignore, or NO_INDEX. x is the convex one that the ray leaves, which only a build
// without LOCKSTEP skips; y is a translucent or emitting one, or the ground. Neither is ever merged. An any-hit query
// may name a merged instance.
INLINE Hit intersect_scene(const Geometry* geometry, Ray ray, float tmin, float tmax, Query query, uint2 skipped) {
  StackEntry entries[STACK_ENTRIES];
  Stack stack = {entries, 0};
  TraversalState state;
  Hit hit = no_hit(tmax);
  NodeRef ref = begin_traversal(geometry, ray, tmin, query, skipped, &state, &stack, &hit);
  while (ref != REF_END) ref = advance_traversal(geometry, ref, ray, tmin, query, skipped, &state, &stack, &hit);
  finish_traversal(geometry, ray, tmin, query, skipped, entries, &hit);
  return hit;
}
