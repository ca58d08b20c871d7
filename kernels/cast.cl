// The program behind `kerf cast`.
#define UNROLLS_STEPS (HAS_TRIANGLES && !HAS_SOLIDS && !HAS_MANY_INSTANCES)
// A distance need not say which member of a merged instance was hit.
#undef HAS_MERGED_INSTANCES
#define HAS_MERGED_INSTANCES 0

#include "geometry/transform.cl"
#include "geometry/traverse.cl"

enum { PREFETCH_DISTANCE = 4 };

// A sorted ray may lie anywhere, and a CPU has no other work-item to run while it waits for one.
INLINE void prefetch_ray(const global float4* rays, const global float* distances, size_t index) {
#if defined(__x86_64__) || defined(__aarch64__) || SCALAR_WORK_ITEMS
  __builtin_prefetch(rays + 2 * index);
  __builtin_prefetch(distances + index);
#endif
}

// A ray is its origin and tmin, then its direction and tmax. If `is_sorted`, `order` has each work-item's ray.
SCALAR_KERNEL void cast(GEOMETRY_PARAMETERS, const global float4* restrict rays, uint count,
                        const global uint* restrict order, uint is_sorted, global float* restrict distances) {
  const uint item = get_global_id(0);
  if (item >= count || is_spare_lane()) return;
  const uint i = is_sorted ? order[item] : item;
  if (is_sorted && item + PREFETCH_DISTANCE < count) prefetch_ray(rays, distances, order[item + PREFETCH_DISTANCE]);
  Geometry geometry = {GEOMETRY_ARGUMENTS};
  // Only the window's picking is built with HAS_ONE_SIDED.
  geometry.culls_back_faces = true;
  const float4 from = rays[2 * i], along = rays[2 * i + 1];
  const Ray ray = {from.xyz, along.xyz};
  const Hit hit = intersect_scene(&geometry, ray, from.w, min(along.w, FLT_MAX), CLOSEST_HIT, NO_INDEX);
  distances[i] = is_hit(hit) ? hit.t : INFINITY;
}
