// The one walk through the scene that every ray takes: camera, shadow, bounce and `cast`.
#include "geometry/csg.cl"

typedef enum { NEAREST_HIT, ANY_HIT } Query;

// The ray in the frame that the walk is in: the world's, or an instance's.
typedef struct {
  Ray ray;
  Slabs slabs;
  uint instance;
} Walker;

INLINE Walker walker_in(uint instance, Ray ray) {
  const Walker walker = {ray, slabs_of(ray), instance};
  return walker;
}

// Returns the link to the instance's own tree.
INLINE uint enter_instance(const Geometry* geometry, uint link, Ray world_ray, Walker* walker) {
  const uint index = link & LINK_INDEX_MASK;
  *walker = walker_in(index, ray_into(geometry->instances[index].frame, world_ray));
  return geometry->instances[index].root;
}

// Work-items that run in lockstep wait for each other to reach a leaf, and then test their leaves together. A cell is
// worth any wait; a few triangles are worth PATIENCE steps, which the host defines.
INLINE uint pass_nodes(const Geometry* geometry, uint link, const Walker* walker, float tmin, float tmax,
                       Stack* stack) {
#pragma unroll 1
  for (int steps = 0; is_node(link) && (!LOCKSTEP || !HAS_TRIANGLES || steps < PATIENCE); ++steps) {
    link = descend(geometry, link, &walker->slabs, tmin, tmax, stack);
  }
  return link;
}

INLINE bool is_leaf(uint link) { return !is_node(link) && link < LINK_INSTANCE; }
INLINE bool is_instance(uint link) { return link >= LINK_INSTANCE && link < LINK_LEAVE_INSTANCE; }

INLINE bool is_skipped(uint link, uint2 skipped) {
  return (!LOCKSTEP && skipped.x != NO_INDEX && link == LINK_INSTANCE + skipped.x) |
         (skipped.y != NO_INDEX && link == LINK_INSTANCE + skipped.y);
}

INLINE bool meet_leaf(const Geometry* geometry, uint link, const Walker* walker, float tmin, Hit* hit) {
  if (HAS_SOLIDS && (!HAS_TRIANGLES || link >= LINK_CELL)) {
    return meet_cell(geometry, link, walker->ray, &walker->slabs, tmin, hit);
  }
  if (!meet_triangles(geometry, link, walker->ray, tmin, hit)) return false;
  hit->surface = NO_INDEX;
  return true;
}

// A section cannot be subtracted from a mesh that has no inside, so it shortens the ray instead.
INLINE bool meet_clipped_leaf(const Geometry* geometry, uint link, const Walker* walker, Ray world_ray, float tmin,
                              Hit* hit) {
  const float tmax = hit->t;
  if (geometry->instances[walker->instance].is_clipped) {
    const Side side = side_of_plane(geometry->surfaces[0].shape, world_ray, tmin);
    if (side.inside) hit->t = min(tmax, side.until);
    if (!side.inside) tmin = min(side.until, FLT_MAX);
  }
  const bool found = meet_leaf(geometry, link, walker, tmin, hit);
  if (!found) hit->t = tmax;
  return found;
}

// Keeps the compiler from holding on to what it once worked out from the ray. Under a register cap, that would spill.
INLINE Ray afresh(Ray ray) {
#if INLINE_PTX && defined(CAPS_REGISTERS)
  float x = ray.direction.x, y = ray.direction.y, z = ray.direction.z;
  __asm__ volatile("" : "+f"(x), "+f"(y), "+f"(z));
  ray.direction = (float3)(x, y, z);
#endif
  return ray;
}

// `skipped` holds instances that the ray need not look at, or NO_INDEX. x is the convex one that it leaves, which only
// a build without LOCKSTEP skips; y is any other.
INLINE Hit find_hit(const Geometry* geometry, Ray ray, float tmin, float tmax, Query query, uint2 skipped) {
  uint links[2 * MAX_BVH_DEPTH + 2];
  Stack stack = {links, 0};
  push(&stack, LINK_END);
  Walker walker = walker_in(NO_INDEX, ray);
  Hit hit = no_hit(tmax);

  uint link = geometry->root;
  if (!HAS_MANY_INSTANCES && link != LINK_END) link = enter_instance(geometry, link, ray, &walker);
  while (link != LINK_END) {
    link = pass_nodes(geometry, link, &walker, tmin, hit.t, &stack);
    // The slabs may still be those of the instance before a skipped one, so it is left like any other.
    if (HAS_MANY_INSTANCES && is_skipped(link, skipped)) link = LINK_LEAVE_INSTANCE;
    if (HAS_MANY_INSTANCES && is_instance(link)) {
      push(&stack, LINK_LEAVE_INSTANCE);
      link = enter_instance(geometry, link, ray, &walker);
      link = pass_nodes(geometry, link, &walker, tmin, hit.t, &stack);
    }
    if (is_leaf(link)) {
      const bool found = HAS_CLIPPING ? meet_clipped_leaf(geometry, link, &walker, ray, tmin, &hit)
                                      : meet_leaf(geometry, link, &walker, tmin, &hit);
      if (found) hit.instance = walker.instance;
      link = found && query == ANY_HIT ? LINK_END : pop(&stack);
    }
    if (HAS_MANY_INSTANCES && link == LINK_LEAVE_INSTANCE) {
      link = pop(&stack);
      if (is_node(link)) walker.slabs = slabs_of(afresh(ray));
    }
  }
  return hit;
}
