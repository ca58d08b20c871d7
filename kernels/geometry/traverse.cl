// Two-level BVH traversal, the same for every ray: camera, shadow, bounce and `cast`.
#include "geometry/csg.cl"

typedef enum { CLOSEST_HIT, ANY_HIT } Query;

// The ray in the current space: the world's, or an instance's.
typedef struct {
  Ray ray;
  SlabRay slabs;
  uint instance;
} TraversalState;

INLINE TraversalState traversal_state(uint instance, Ray ray) {
  const TraversalState state = {ray, slab_ray(ray), instance};
  return state;
}

// Returns the root of the instance's BLAS.
INLINE NodeRef enter_instance(const Geometry* geometry, NodeRef ref, Ray world_ray, TraversalState* state) {
  const uint index = ref & REF_INDEX_MASK;
  *state = traversal_state(index, ray_to_local(geometry->instances[index].frame, world_ray));
  return geometry->instances[index].root;
}

// While-while traversal (Aila and Laine 2009): work-items in lockstep all reach a leaf before any tests one. Among
// triangles, which are cheap, they wait for at most PATIENCE steps.
INLINE NodeRef traverse_inner_nodes(const Geometry* geometry, NodeRef ref, const TraversalState* state, float tmin,
                                    float tmax, Stack* stack) {
#pragma unroll 1
  for (int steps = 0; is_node(ref) && (!LOCKSTEP || !HAS_TRIANGLES || steps < PATIENCE); ++steps) {
    ref = traverse_node(geometry, ref, &state->slabs, tmin, tmax, stack);
  }
  return ref;
}

INLINE bool is_leaf(NodeRef ref) { return !is_node(ref) && ref < REF_INSTANCE; }
INLINE bool is_instance(NodeRef ref) { return ref >= REF_INSTANCE && ref < REF_LEAVE_INSTANCE; }

INLINE bool is_skipped(NodeRef ref, uint2 skipped) {
  return (!LOCKSTEP && skipped.x != NO_INDEX && ref == REF_INSTANCE + skipped.x) |
         (skipped.y != NO_INDEX && ref == REF_INSTANCE + skipped.y);
}

INLINE bool intersect_leaf(const Geometry* geometry, NodeRef ref, const TraversalState* state, float tmin, Hit* hit) {
  if (HAS_SOLIDS && (!HAS_TRIANGLES || ref >= REF_CELL)) {
    return intersect_cell(geometry, ref, state->ray, &state->slabs, tmin, hit);
  }
  if (!intersect_triangles(geometry, ref, state->ray, tmin, hit)) return false;
  hit->surface = NO_INDEX;
  return true;
}

// A section plane cannot be subtracted from an open mesh, so it clips the ray's range instead.
INLINE bool intersect_clipped_leaf(const Geometry* geometry, NodeRef ref, const TraversalState* state, Ray world_ray,
                                   float tmin, Hit* hit) {
  const float tmax = hit->t;
  if (geometry->instances[state->instance].is_clipped) {
    const Classification side = classify_plane(geometry->surfaces[0].shape, world_ray, tmin);
    if (side.inside) hit->t = min(tmax, side.t_next);
    if (!side.inside) tmin = min(side.t_next, FLT_MAX);
  }
  const bool found = intersect_leaf(geometry, ref, state, tmin, hit);
  if (!found) hit->t = tmax;
  return found;
}

// Makes the compiler recompute values derived from the ray. Under a register cap, keeping them would spill.
INLINE Ray rematerialized(Ray ray) {
#if INLINE_PTX && defined(CAPS_REGISTERS)
  float x = ray.direction.x, y = ray.direction.y, z = ray.direction.z;
  __asm__ volatile("" : "+f"(x), "+f"(y), "+f"(z));
  ray.direction = (float3)(x, y, z);
#endif
  return ray;
}

// `skipped` holds two instances to ignore, or NO_INDEX. x is the convex one that the ray leaves, which only a build
// without LOCKSTEP skips; y is any other.
INLINE Hit intersect_scene(const Geometry* geometry, Ray ray, float tmin, float tmax, Query query, uint2 skipped) {
  NodeRef refs[2 * MAX_BVH_DEPTH + 2];
  Stack stack = {refs, 0};
  push(&stack, REF_END);
  TraversalState state = traversal_state(NO_INDEX, ray);
  Hit hit = no_hit(tmax);

  NodeRef ref = geometry->root;
  if (!HAS_MANY_INSTANCES && ref != REF_END) ref = enter_instance(geometry, ref, ray, &state);
  while (ref != REF_END) {
    ref = traverse_inner_nodes(geometry, ref, &state, tmin, hit.t, &stack);
    // The slabs may still be those of the instance before a skipped one, so it is left like any other.
    if (HAS_MANY_INSTANCES && is_skipped(ref, skipped)) ref = REF_LEAVE_INSTANCE;
    if (HAS_MANY_INSTANCES && is_instance(ref)) {
      push(&stack, REF_LEAVE_INSTANCE);
      ref = enter_instance(geometry, ref, ray, &state);
      ref = traverse_inner_nodes(geometry, ref, &state, tmin, hit.t, &stack);
    }
    if (is_leaf(ref)) {
      const bool found = HAS_CLIPPING ? intersect_clipped_leaf(geometry, ref, &state, ray, tmin, &hit)
                                      : intersect_leaf(geometry, ref, &state, tmin, &hit);
      if (found) hit.instance = state.instance;
      ref = found && query == ANY_HIT ? REF_END : pop(&stack);
    }
    if (HAS_MANY_INSTANCES && ref == REF_LEAVE_INSTANCE) {
      ref = pop(&stack);
      if (is_node(ref)) state.slabs = slab_ray(rematerialized(ray));
    }
  }
  return hit;
}
