// OpenSCAD's cylinders, cones and spheres, which have facets. The facet that lies in a point's direction follows from
// its angles, so they cost the same whatever the number of facets.
#include "util/ray.cl"

// The plane of the facet in a point's direction from the axis. The point is outside the solid exactly if it is outside
// that plane. The normal is not of unit length.
INLINE float4 facet_toward(float4 shape, bool is_sphere, float3 point) {
  const float step = shape.z, count = shape.w;
  float angle = atan2(point.y, point.x);
  // Where the facets do not go all the way round, the gap belongs to the nearer end.
  if (angle < 0.5f * step * count - PI) angle += 2 * PI;
  angle = (clamp(floor(fast_div(angle, step)), 0.0f, count - 1) + 0.5f) * step - PI;
  const float2 outward = (float2)(approx_cos(angle), approx_sin(angle)) * -fast_rcp(approx_cos(0.5f * step));
  if (!is_sphere) return (float4)(outward, -shape.y, shape.x);

  const float ring_step = shape.x;
  const float polar = rint(fast_div(atan2(dot(outward, point.xy), point.z), ring_step)) * ring_step;
  return (float4)(outward * approx_sin(polar), approx_cos(polar), approx_cos(0.5f * ring_step));
}
