// The thickness of a wall and the lean of a face, for `kerf check` and the window's maps.
#include "geometry/surface_point.cl"

#define OPPOSING_COSINE 0.8660254f  // Faces oppose each other within 30 degrees.

// Where a ray enters or leaves a solid.
typedef struct {
  float3 position, outward;
  float t, ray_offset;
  bool enters;
} Crossing;

INLINE Crossing crossing_at(const Geometry* geometry, Ray ray, Hit hit) {
  const SurfacePoint surface = surface_point(geometry, ray, hit);
  const bool enters = is_entering(geometry, ray.direction, hit);
  const Crossing crossing = {surface.position, enters ? surface.normal : -surface.normal, hit.t, surface.ray_offset,
                             enters};
  return crossing;
}

// The distance along the inward normal to the other side of the instance; FLT_MAX if that does not oppose this one.
LARGE float wall_thickness(Geometry geometry, uint instance, Crossing from) {
  isolate_instance(&geometry, instance);
  const Ray ray = {from.position - from.ray_offset * from.outward, -from.outward};
  const Hit hit = intersect_scene(&geometry, ray, 0, FLT_MAX, CLOSEST_HIT, NO_INDEX);
  if (!is_hit(hit)) return FLT_MAX;
  const Crossing to = crossing_at(&geometry, ray, hit);
  return dot3(to.outward, ray.direction) > OPPOSING_COSINE && !is_on_cap(hit) ? hit.t + from.ray_offset : FLT_MAX;
}

INLINE bool overhangs(PrintLimits limits, Crossing at) {
  return -at.outward.z > limits.overhang_sine && at.position.z > limits.bed_height;
}
