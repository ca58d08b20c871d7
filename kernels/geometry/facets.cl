// OpenSCAD's cylinders, cones and spheres, which have facets. The facet that lies in a point's direction follows from
// its angles, so they cost the same whatever the number of facets.
#include "util/ray.cl"
#include "util/trigonometry.cl"

// The plane of the facet in a point's direction from the axis. The point is outside the solid exactly if it is outside
// that plane. The normal is not of unit length.
INLINE float4 facet_toward(float4 shape, bool is_sphere, float3 point) {
  const float step = shape.z, count = shape.w;
  float angle = fast_atan2(point.y, point.x);
  // Where the facets do not go all the way round, the gap belongs to the nearer end.
  if (angle < 0.5f * step * count - PI) angle += 2 * PI;
  const float facets = clamp(fast_div(angle, step), 0.0f, count - 1);
  // PoCL's floor is slow.
  angle = madd((LOCKSTEP ? floor(facets) : (int)facets) + 0.5f, step, -PI);
  const float2 outward = cos_sin(angle) * -fast_rcp(cos_sin(0.5f * step).x);
  if (!is_sphere) return (float4)(outward, -shape.y, shape.x);

  const float ring_step = shape.x;
  const float polar = rint(fast_div(fast_atan2(dot(outward, point.xy), point.z), ring_step)) * ring_step;
  const float2 ring = cos_sin(polar);
  return (float4)(outward * ring.y, ring.x, cos_sin(0.5f * ring_step).x);
}

// The part of [from, to] in which the ray is within a sphere or a cylinder a little larger than the solid; none if
// x > y.
INLINE float2 near_faceted(float4 shape, bool is_sphere, Ray ray, float from, float to) {
  const float radius = is_sphere ? 1 : shape.x + max(shape.y * point_at(ray, from).z, shape.y * point_at(ray, to).z);
  const float reach = 1.001f * fabs(radius) + 4 * ROUNDING_ERROR * (1 + fabs(shape.y)) * max_abs(ray.origin);
  if (!is_sphere) ray.origin.z = ray.direction.z = 0;
  const float inverse = fast_rcp(length_squared(ray.direction) + FLT_MIN);
  const float middle = -dot3(ray.origin, ray.direction) * inverse;
  const float room = square(reach) - length_squared(point_at(ray, middle));
  const float half_chord = fast_sqrt(max(room, 0.0f) * inverse);
  return room < 0 ? (float2)(1, 0) : (float2)(max(from, middle - half_chord), min(to, middle + half_chord));
}
