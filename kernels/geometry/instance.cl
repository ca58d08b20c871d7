// Entering an instance, and testing the leaves of its BLAS.
#include "geometry/csg.cl"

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
  if (COUNT_TRAVERSAL) geometry->counts->instance = index;
  *state = traversal_state(index, ray_to_local(load_frame(&geometry->instances[index].frame), world_ray));
  return WIDE_NODES ? geometry->members[index].wide_root : geometry->instances[index].root;
}

// Of a merged instance, the member that has the hit's triangle. Otherwise the instance itself.
INLINE uint member_at(const Geometry* geometry, Hit hit) {
  const InstanceMembers merged = geometry->members[hit.instance];
  uint member = merged.member_count == 0 ? hit.instance : merged.first_member;
  for (uint count = merged.member_count; count > 1; count -= count / 2) {
    if (geometry->members[member + count / 2].first_triangle <= hit.triangle) member += count / 2;
  }
  return member;
}

INLINE bool intersect_leaf(const Geometry* geometry, NodeRef ref, const TraversalState* state, float tmin, Hit* hit) {
  if (COUNT_TRAVERSAL) geometry->counts->ref = ref;
  if (HAS_SOLIDS && (!HAS_TRIANGLES || ref >= REF_CELL)) {
    return intersect_cell(geometry, ref, state->ray, &state->slabs, tmin, hit);
  }
  const bool front_only =
      HAS_ONE_SIDED && geometry->culls_back_faces && geometry->instances[state->instance].faces == FACES_ONE_SIDED;
  if (!intersect_triangles(geometry, ref, state->ray, tmin, front_only, hit)) return false;
  hit->surface = NO_INDEX;
  return true;
}
