// Ray classification against the halfspaces of CSG solids: is the ray inside at t, and where does it next cross?  At a
// t that a surface has itself reported, the answer is that for just after the crossing. Closed forms need no care for
// this, since the same ray gives the same roots again.
#include "geometry/facets.cl"
#include "geometry/triangle.cl"

#define HAS_FRAMED_SURFACES (HAS_QUADRICS || HAS_FACETS || HAS_TORI || HAS_MESH_OPERANDS)

typedef struct {
  bool inside;
  float t_next;   // INFINITY if it never changes.
  uint triangle;  // For a mesh: the triangle at `t_next`.
} Classification;

// For a halfspace that holds the ray where enter <= t < leave.
INLINE Classification classify_interval(float enter, float leave, float t) {
  const Classification side = {enter <= t && t < leave, t < enter ? enter : t < leave ? leave : INFINITY, NO_INDEX};
  return side;
}

INLINE Classification classify_plane(float4 plane, Ray ray, float t) {
  const float depth = plane.w - dot3(plane.xyz, ray.origin), d_dot_n = dot3(plane.xyz, ray.direction);
  // A parallel ray gets an infinite root, or NaN if it lies in the plane. NaN compares false: the ray stays on one
  // side.
  const float root = fast_div(depth, d_dot_n);
  const bool ahead = t < root;
  const Classification side = {ahead != (as_int(d_dot_n) < 0), ahead ? root : INFINITY, NO_INDEX};
  return side;
}

// The t of closest approach to the origin. Solving from there avoids cancellation for a distant ray origin.
INLINE float nearest_approach(Ray ray) {
  return -fast_div(dot3(ray.origin, ray.direction), dot3(ray.direction, ray.direction));
}

INLINE Classification classify_sphere(float4 sphere, Ray ray, float t) {
  ray.origin -= sphere.xyz;
  const float inverse = fast_rcp(dot3(ray.direction, ray.direction)),
              middle = -dot3(ray.origin, ray.direction) * inverse;
  const float3 nearest = point_at(ray, middle);
  const float room = square(sphere.w) - dot3(nearest, nearest);
  const float half_chord = fast_sqrt(room * inverse);
  // A ray that misses has NaN roots: it is outside for ever.
  return classify_interval(middle - half_chord, middle + half_chord, t);
}

INLINE Classification classify_quadric(float4 shape, Ray ray, float t) {
  const float middle = nearest_approach(ray);
  const float3 p = point_at(ray, middle), d = ray.direction, weights = (float3)(1, 1, shape.z);
  const float radius = shape.x + shape.y * p.z, widening = shape.y * d.z;
  // Inside is a s^2 + 2 b s + c < 0. For a ray parallel to the surface a is zero; a tiny one avoids a special case.
  const float exact_a = dot3(d * weights, d) - square(widening), a = exact_a == 0 ? 1e-18f * dot3(d, d) : exact_a;
  const float b = dot3(p * weights, d) - radius * widening, c = dot3(p * weights, p) - square(radius);
  const float q = -(b + copysign(fast_sqrt(b * b - a * c), b));
  const float one = middle + fast_div(q, a), other = middle + fast_div(c, q);
  Classification side = classify_interval(one < other ? one : other, one < other ? other : one, t);
  side.inside ^= a < 0;
  return side;
}

enum { MAX_FACET_STEPS = 64, MAX_TORUS_STEPS = 64 };

// Newton's method on a convex solid: the facet plane in the direction of an outside point separates it from the solid.
// Stepping from plane to plane finds the entry forwards, or the exit backwards, from where the ray is near the solid.
INLINE Classification classify_faceted(float4 shape, bool is_sphere, Ray ray, float t, float tmax) {
  const Classification outside = {false, INFINITY, NO_INDEX};
  const float end = max(t, tmax);
  const float2 near = near_faceted(shape, is_sphere, ray, t, end);
  if (near.x > near.y) return outside;
  // A cone's bound depends on t, so only the others start from theirs.
  const bool is_bounded = is_sphere || shape.y == 0;
  Classification side = {false, near.x, NO_INDEX};
  if (!is_bounded || near.x == t) side = classify_plane(facet_toward(shape, is_sphere, point_at(ray, t)), ray, t);
  const float way = side.inside ? -1 : 1;
  float at = !side.inside ? side.t_next : is_bounded ? near.y : end;
  for (int i = 0; i < MAX_FACET_STEPS && at <= end; ++i) {
    const float4 facet = facet_toward(shape, is_sphere, point_at(ray, at));
    const float d_dot_n = dot3(facet.xyz, ray.direction), depth = facet.w - dot3(facet.xyz, ray.origin);
    const float root = fast_div(depth, d_dot_n);
    if (way * d_dot_n >= 0) {
      // The ray is not approaching this facet, so it misses if it is outside it.
      if (!side.inside && !classify_plane(facet, ray, at).inside) at = INFINITY;
      break;
    }
    if (!(way * root > way * at)) break;
    at = root;
  }
  side.t_next = side.inside && at == end ? INFINITY : at;
  if (side.t_next > t) return side;
  return outside;
}

// g = (rho - R)^2 + z^2 - r^2 is negative inside a torus. Along a ray it has a tangent parabola above it, since rho is
// convex, and one below it, since 2 rho rho0 <= rho^2 + rho0^2. Stepping to the root of the one that lies between g and
// zero never passes a root of g, and converges as fast as Newton's method. Unlike the quartic, it needs no doubles.
INLINE Classification classify_torus(float4 shape, Ray ray, float t, float tmax, bool on_surface) {
  const float speed = fast_sqrt(dot3(ray.direction, ray.direction)), middle = nearest_approach(ray);
  const float3 start = point_at(ray, middle), d = ray.direction * fast_rcp(speed);
  const float noise = 0.25f * ROUNDING_ERROR * shape.y;
  // The torus lies within the unit sphere.
  const float end = min((tmax - middle) * speed, 1.01f);
  float s = clamp((t - middle) * speed, -1.01f, 1.01f);

  Classification side = {false, INFINITY, NO_INDEX};
  for (int i = 0; i < MAX_TORUS_STEPS; ++i) {
    const float3 p = start + s * d;
    const float rho = fast_sqrt(max(p.x * p.x + p.y * p.y, 1e-12f)), radius_over_rho = fast_div(shape.x, rho);
    const float g = square(rho - shape.x) + square(p.z) - square(shape.y);
    const float half_slope = (1 - radius_over_rho) * (p.x * d.x + p.y * d.y) + p.z * d.z;
    if (i == 0) side.inside = on_surface ? half_slope < 0 : g < 0;

    // The step is the first positive root of gap - 2 closing h + bend h^2.
    const float gap = max(side.inside ? -g : g, 0.0f), approach_rate = side.inside ? half_slope : -half_slope;
    const float curvature = side.inside ? -1 : 1 - radius_over_rho * (d.x * d.x + d.y * d.y);
    const bool arrived = gap < noise && approach_rate > 0;
    const float height = arrived ? gap : max(gap, noise), discriminant = square(approach_rate) - curvature * height;
    if (discriminant < 0 || (approach_rate <= 0 && curvature >= 0)) break;
    const float root = fast_sqrt(discriminant);
    s += approach_rate > 0 ? fast_div(height, approach_rate + root) : fast_div(approach_rate - root, curvature);
    if (s > end) break;
    if (arrived) {
      side.t_next = max(middle + fast_div(s, speed), t + fabs(t) * FLT_EPSILON + FLT_MIN);
      break;
    }
  }
  return side;
}

// A ray is inside a closed mesh if the next triangle faces away from it.
INLINE Classification classify_mesh(const Geometry* geometry, float4 shape, Ray ray, float t) {
  const SlabRay slabs = slab_ray(ray);
  // An operand's BVH is entered by its binary root.
  StackEntry entries[MAX_BVH_DEPTH + 1];
  Stack stack = {entries, 0};
  push(&stack, REF_END);
  Hit hit = no_hit(INFINITY);
  for (NodeRef ref = as_uint(shape.x);; ref = pop(&stack)) {
    while (is_node(ref)) ref = traverse_node(geometry, ref, &slabs, t, hit.t, &stack);
    if (ref == REF_END) break;
    intersect_triangles(geometry, ref, ray, t, false, &hit);
  }
  const bool leaving =
      hit.triangle != NO_INDEX && dot3(triangle_normal(geometry->triangles + hit.triangle), ray.direction) > 0;
  const Classification side = {leaving, hit.t, hit.triangle};
  return side;
}

// `tagged` is a surface's byte offset plus its kind, as in a `DecisionStep`. Crossings beyond tmax may go unreported.
// `on_surface` says that t is this surface's own crossing.
INLINE Classification classify_surface(const Geometry* geometry, uint tagged, Ray ray, float t, float tmax,
                                       bool on_surface) {
  const global Surface* surface =
      (const global Surface*)((const global char*)geometry->surfaces + (tagged & ~STEP_KIND_MASK));
  const float4 shape = surface->shape;
  const uint kind = tagged & STEP_KIND_MASK;
  if (kind == SURFACE_PLANE) return classify_plane(shape, ray, t);
  if (kind == SURFACE_SPHERE || !HAS_FRAMED_SURFACES) return classify_sphere(shape, ray, t);
  ray = ray_to_local(geometry->frames[surface->frame], ray);
  if (HAS_TORI && kind == SURFACE_TORUS) return classify_torus(shape, ray, t, tmax, on_surface);
  if (HAS_MESH_OPERANDS && kind == SURFACE_MESH) return classify_mesh(geometry, shape, ray, t);
  if (HAS_FACETS && (kind != SURFACE_QUADRIC || !HAS_QUADRICS))
    return classify_faceted(shape, kind == SURFACE_FACETED_SPHERE, ray, t, tmax);
  return classify_quadric(shape, ray, t);
}

// The unit normal at a point of a surface, to either side.
INLINE float3 surface_normal(const Geometry* geometry, uint index, uint triangle, float3 point) {
  const Surface surface = geometry->surfaces[index];
  const float4 shape = surface.shape;
  if (surface.kind == SURFACE_PLANE) return shape.xyz;
  if (surface.kind == SURFACE_SPHERE || !HAS_FRAMED_SURFACES) return normalized(point - shape.xyz);

  const LocalFrame frame = geometry->frames[surface.frame];
  const float3 p = point_to_local(frame, point);
  float3 gradient = (float3)(p.xy, shape.z * p.z - shape.y * (shape.x + shape.y * p.z));
  if (HAS_FACETS && (surface.kind == SURFACE_FACETED_CONE || surface.kind == SURFACE_FACETED_SPHERE)) {
    gradient = facet_toward(shape, surface.kind == SURFACE_FACETED_SPHERE, p).xyz;
  }
  if (HAS_TORI && surface.kind == SURFACE_TORUS) gradient = p - shape.x * normalized((float3)(p.xy, 0));
  if (HAS_MESH_OPERANDS && surface.kind == SURFACE_MESH) gradient = triangle_normal(geometry->triangles + triangle);
  // The tip of a cone has no gradient.
  return normalized(normal_to_world(frame, max_abs(gradient) > 0 ? normalized(gradient) : (float3)(0, 0, 1)));
}
