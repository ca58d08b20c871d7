// The program behind `kerf cast`.
#include "geometry/transform.cl"
#include "geometry/traverse.cl"

// A ray is its origin and tmin, then its direction and tmax.
SCALAR_KERNEL void cast(GEOMETRY_PARAMETERS, const global float4* restrict rays, uint count,
                        global float* restrict distances) {
  const uint i = get_global_id(0);
  if (i >= count || is_spare_lane()) return;
  Geometry geometry = {GEOMETRY_ARGUMENTS};
  // Only the window's picking is built with HAS_ONE_SIDED.
  geometry.culls_back_faces = true;
  const float4 from = rays[2 * i], along = rays[2 * i + 1];
  const Ray ray = {from.xyz, along.xyz};
  const Hit hit = intersect_scene(&geometry, ray, from.w, min(along.w, FLT_MAX), CLOSEST_HIT, NO_INDEX);
  distances[i] = is_hit(hit) ? hit.t : INFINITY;
}
