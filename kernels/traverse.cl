// The one walk through the scene that every ray takes: camera, shadow, bounce and `cast`.
#include "csg.cl"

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

// Walks on to the next leaf of triangles or cell, or to LINK_END. Leaves cost the most, so the work-items that run in
// lockstep all get to one before any of them starts on it.
INLINE uint next_leaf(const Geometry* geometry, uint link, Ray world_ray, float tmin, float tmax, Walker* walker,
                      Stack* stack) {
  for (;;) {
    while (is_node(link)) link = descend(geometry->nodes + link, &walker->slabs, tmin, tmax, stack);
    if (!HAS_MANY_INSTANCES || link < LINK_INSTANCE || link == LINK_END) return link;
    if (link == LINK_LEAVE_INSTANCE) {
      *walker = walker_in(NO_INDEX, world_ray);
      link = pop(stack);
    } else {
      push(stack, LINK_LEAVE_INSTANCE);
      link = enter_instance(geometry, link, world_ray, walker);
    }
  }
}

INLINE bool meet_leaf(const Geometry* geometry, uint link, const Walker* walker, float tmin, Hit* hit) {
  if (HAS_SOLIDS && (!HAS_TRIANGLES || link >= LINK_CELL)) {
    return meet_cell(geometry, link, walker->ray, &walker->slabs, tmin, hit);
  }
  if (!meet_triangles(geometry->triangles, link, walker->ray, tmin, hit)) return false;
  hit->surface = NO_INDEX;
  return true;
}

INLINE Hit find_hit(const Geometry* geometry, Ray ray, float tmin, float tmax, Query query) {
  uint links[2 * MAX_BVH_DEPTH + 2];
  Stack stack = {links, 0};
  push(&stack, LINK_END);
  Walker walker = walker_in(NO_INDEX, ray);
  Hit hit = no_hit(tmax);

  uint link = geometry->root;
  if (!HAS_MANY_INSTANCES && link != LINK_END) link = enter_instance(geometry, link, ray, &walker);
  while ((link = next_leaf(geometry, link, ray, tmin, hit.t, &walker, &stack)) != LINK_END) {
    if (meet_leaf(geometry, link, &walker, tmin, &hit)) {
      hit.instance = walker.instance;
      if (query == ANY_HIT) break;
    }
    link = pop(&stack);
  }
  return hit;
}
