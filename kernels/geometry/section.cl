// A section: rays are clipped at its plane, and hit a cap wherever the plane is inside a solid. No geometry depends on
// it.
//
// The plane is the first surface. It lies deeper than the cap by its tolerance, so that a face that is flush with the
// cap is clipped everywhere.
#include "geometry/instance.cl"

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

// A leaf's part of the winding number at the ray's origin.
INLINE int count_crossings(const Geometry* geometry, NodeRef ref, Ray ray) {
  const Basis projection = ray_space(ray.direction);
  int count = 0;
  for (uint i = 0; i <= (ref >> REF_COUNT_SHIFT & (MAX_LEAF_TRIANGLES - 1)); ++i) {
    const global Triangle* triangle = geometry->triangles + (ref & REF_INDEX_MASK) + i;
    if (intersect_triangle(triangle, ray.origin, projection).w > 0)
      count += dot3(triangle_normal(triangle), ray.direction) > 0 ? 1 : -1;
  }
  return count;
}

// The terminal at the ray's origin. A solid holds it if the nearest hit is an exit. The shells of a mesh may overlap,
// so there the winding number decides.
INLINE uint terminal_along(const Geometry* geometry, NodeRef instance, Ray ray, Stack* stack) {
  const uint material = geometry->instances[instance & REF_INDEX_MASK].material;
  TraversalState state;
  Hit hit = no_hit(FLT_MAX);
  int winding = 0;
  push(stack, REF_END);
  for (NodeRef ref = enter_instance(geometry, instance, ray, &state);; ref = pop(stack)) {
    while (is_node(ref)) ref = traverse_node(geometry, ref, &state.slabs, 0, hit.t, stack);
    if (ref == REF_END) break;
    if (HAS_TRIANGLES && material != NO_INDEX) {
      winding += count_crossings(geometry, ref, state.ray);
    } else {
      intersect_leaf(geometry, ref, &state, 0, &hit);
    }
  }
  if (hit.t == FLT_MAX) return winding != 0 ? TERMINAL + material : TERMINAL_EMPTY;
  if (hit.surface != NO_INDEX) return hit.terminal & HIT_EXITING ? hit.terminal - HIT_EXITING : TERMINAL_EMPTY;
  const bool exits = dot3(triangle_normal(geometry->triangles + hit.triangle), state.ray.direction) > 0;
  return exits ? TERMINAL + geometry->face_materials[hit.triangle].solid : TERMINAL_EMPTY;
}

// A ray through an edge may miscount, so two of three directions must agree.
INLINE uint terminal_at(const Geometry* geometry, NodeRef instance, float3 point, Stack* stack) {
  Ray ray = {point, (float3)(0.2113f, -0.3527f, 0.9116f)};
  uint terminal = TERMINAL_EMPTY;
  int inside = 0, outside = 0;
  while (max(inside, outside) < 2) {
    const uint found = terminal_along(geometry, instance, ray, stack);
    terminal = min(terminal, found);
    inside += is_solid(found);
    outside += !is_solid(found);
    ray.direction = ray.direction.yzx;
  }
  return inside > outside ? terminal : TERMINAL_EMPTY;
}

// Replaces the hit if the ray crosses a cap before it. `entries` is room for a stack. With CAPS_BY_PART, a cap has the
// plane's material only where two instances overlap.
INLINE void intersect_cap(const Geometry* geometry, Ray ray, float tmin, uint skipped, StackEntry* entries, Hit* hit) {
  const Surface plane = geometry->surfaces[0];
  const Classification side = classify_plane(plane.shape, ray, tmin);
  const float t = side.t_next + fast_div(plane.tolerance, dot3(plane.shape.xyz, ray.direction));
  if (!(t > tmin && t < hit->t)) return;

  // A ray of no length finds the instances whose boxes hold the point.
  const Ray point = {point_at(ray, side.t_next), ray.direction};
  const SlabRay slabs = slab_ray(point);
  Stack stack = {entries, 0};
  push(&stack, REF_END);
  for (NodeRef ref = geometry->root;; ref = pop(&stack)) {
    while (is_node(ref)) ref = traverse_node(geometry, ref, &slabs, 0, 0, &stack);
    if (ref == REF_END) return;
    const uint instance = ref & REF_INDEX_MASK;
    if (instance == skipped || !geometry->instances[instance].is_capped) continue;
    const uint terminal = terminal_at(geometry, ref, point.origin, &stack);
    if (!is_solid(terminal)) continue;
    if (is_on_cap(*hit)) {
      hit->triangle = NO_INDEX;
      return;
    }
    *hit = no_hit(t);
    hit->instance = instance;
    hit->surface = 0;
    hit->terminal = side.inside ? terminal | HIT_EXITING : terminal;
    if (plane.frame != CAPS_BY_PART) return;
    hit->triangle = CAPS_BY_PART;
  }
}
