// The program behind `kerf cast` and `RayCaster`. The host may define ANSWER as one of the kinds in types.h.
#define UNROLLS_STEPS (HAS_TRIANGLES && !HAS_SOLIDS && !HAS_MANY_INSTANCES)
#include "types.h"

#ifndef ANSWER
#define ANSWER ANSWER_DISTANCE
#endif

// Only a hit need say which member of a merged instance it is on.
#if ANSWER != ANSWER_HIT
#undef HAS_MERGED_INSTANCES
#define HAS_MERGED_INSTANCES 0
#endif

#include "geometry/surface_point.cl"
#include "geometry/transform.cl"

#if ANSWER == ANSWER_HIT
typedef RayAnswer Answer;
INLINE Answer answer_of(const Geometry* geometry, Ray ray, Hit hit) {
  float3 normal = 0;
  if (is_hit(hit)) normal = surface_point(geometry, ray, hit).normal;
  if (is_hit(hit) && !is_entering(geometry, ray.direction, hit)) normal = -normal;
  const Answer answer = {is_hit(hit) ? hit.t : INFINITY, {normal.x, normal.y, normal.z}, hit.instance};
  return answer;
}
#elif ANSWER == ANSWER_OCCLUSION
typedef uchar Answer;
INLINE Answer answer_of(const Geometry* geometry, Ray ray, Hit hit) { return is_hit(hit); }
#else
typedef float Answer;
INLINE Answer answer_of(const Geometry* geometry, Ray ray, Hit hit) { return is_hit(hit) ? hit.t : INFINITY; }
#endif

enum { PREFETCH_DISTANCE = 4 };

// A sorted ray may lie anywhere, and a CPU has no other work-item to run while it waits for one.
INLINE void prefetch_ray(const global float4* rays, const global Answer* answers, size_t index) {
#if defined(__x86_64__) || defined(__aarch64__) || SCALAR_WORK_ITEMS
  __builtin_prefetch(rays + 2 * index);
  __builtin_prefetch(answers + index);
#endif
}

// A ray is its origin and tmin, then its direction and tmax. If `is_sorted`, `order` has each work-item's ray.
SCALAR_KERNEL void cast(GEOMETRY_PARAMETERS, const global float4* restrict rays, uint count,
                        const global uint* restrict order, uint is_sorted, global Answer* restrict answers) {
  const uint item = get_global_id(0);
  if (item >= count || is_spare_lane()) return;
  const uint i = is_sorted ? order[item] : item;
  if (is_sorted && item + PREFETCH_DISTANCE < count) prefetch_ray(rays, answers, order[item + PREFETCH_DISTANCE]);
  Geometry geometry = {GEOMETRY_ARGUMENTS};
  // Only the window's picking is built with HAS_ONE_SIDED.
  geometry.culls_back_faces = true;
  const float4 from = rays[2 * i], along = rays[2 * i + 1];
  const Ray ray = {from.xyz, along.xyz};
  const Query query = ANSWER == ANSWER_OCCLUSION ? ANY_HIT : CLOSEST_HIT;
  const Hit hit = intersect_scene(&geometry, ray, from.w, min(along.w, FLT_MAX), query, NO_INDEX);
  answers[i] = answer_of(&geometry, ray, hit);
}
