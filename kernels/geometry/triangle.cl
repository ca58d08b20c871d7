// Watertight ray-triangle intersection, in the manner of Woop, Benthin and Wald (2013).
//
// Vertices are projected onto the plane across the ray. A shared vertex projects to the same bits in each triangle, so
// the edge functions of a shared edge agree, and no ray slips between.
#include "geometry/bvh.cl"

// Two axes across the ray, and one along it that measures t.
INLINE Basis ray_space(float3 direction) {
  const float per_length = fast_rsqrt(dot3(direction, direction));
  Basis projection = orthonormal_basis(direction * per_length);
  projection.z *= per_length;
  return projection;
}

// As `dot3`, for three points whose coordinates are the rows.
INLINE float3 project(Basis points, float3 axis) {
  return madd(points.x, (float3)(axis.x), madd(points.y, (float3)(axis.y), points.z * axis.z));
}

// Returns the hit's barycentric coordinates and t, which is NaN for a miss.
INLINE float4 intersect_triangle(const global Triangle* triangle, float3 origin, Basis projection) {
  // One lane for each corner, which a CPU runs as vectors.
  const float3 a = triangle->corners[0].xyz - origin, b = triangle->corners[1].xyz - origin,
               c = triangle->corners[2].xyz - origin;
  const Basis corners = {(float3)(a.x, b.x, c.x), (float3)(a.y, b.y, c.y), (float3)(a.z, b.z, c.z)};
  const float3 x0 = project(corners, projection.x).yzx, y0 = project(corners, projection.y).yzx, x1 = x0.yzx,
               y1 = y0.yzx;
  // The products are compared, not subtracted: a compiler may fuse a subtraction, which rounds its two sides unequally.
  const float3 left = x0 * y1, right = y0 * x1;
  const bool above = (left.x > right.x) | (left.y > right.y) | (left.z > right.z);
  const bool below = (left.x < right.x) | (left.y < right.y) | (left.z < right.z);
  if (above == below) return (float4)(0, 0, 0, NAN);
  // Kahan's difference of products. In a sliver they cancel, and rounding would move the hit far along it.
  const float3 areas = fabs(madd(x0, y1, -right) - madd(y0, x1, -right));
  const float3 weights = areas * fast_rcp(areas.x + areas.y + areas.z);
  return (float4)(weights, dot3(weights, project(corners, projection.z)));
}

// Not of unit length.
INLINE float3 triangle_normal(const global Triangle* triangle) {
  const float3 a = triangle->corners[0].xyz;
  return cross(normalized(triangle->corners[1].xyz - a), normalized(triangle->corners[2].xyz - a));
}

// Updates the hit with the closest triangle of a leaf beyond tmin, if there is one.
INLINE bool intersect_triangles(const Geometry* geometry, NodeRef ref, Ray ray, float tmin, bool front_only, Hit* hit) {
  const Basis projection = ray_space(ray.direction);
  uint index = ref & REF_INDEX_MASK;
  const uint last = index + (ref >> REF_COUNT_SHIFT & (MAX_LEAF_TRIANGLES - 1));
  bool found = false;
  do {
    count_work(geometry->counts, STAGE_TRIANGLE);
    const float t = intersect_triangle(geometry->triangles + index, ray.origin, projection).w;
    if (t > tmin && t < hit->t &&
        !(front_only && dot3(triangle_normal(geometry->triangles + index), ray.direction) > 0)) {
      hit->t = t;
      hit->triangle = index;
      found = true;
    }
  } while (index++ != last);
  return found;
}

INLINE float3 unpack_normal(float bits) {
  const float2 p = convert_float2(as_ushort2(bits)) * (1.0f / 32767) - 32768.0f / 32767;
  const float z = 1 - fabs(p.x) - fabs(p.y);
  return normalized((float3)(p - copysign((float2)(max(-z, 0.0f)), p), z));
}

// Of the ray's intersection with the triangle.
INLINE float3 barycentrics(const global Triangle* triangle, Ray ray) {
  return intersect_triangle(triangle, ray.origin, ray_space(ray.direction)).xyz;
}

// The interpolated normal there; zero if the triangle is flat.
INLINE float3 interpolated_normal(const global Triangle* triangle, Ray ray) {
  if (as_uint(triangle->corners[0].w) == 0) return 0;
  const float3 weights = barycentrics(triangle, ray);
  return weights.x * unpack_normal(triangle->corners[0].w) + weights.y * unpack_normal(triangle->corners[1].w) +
         weights.z * unpack_normal(triangle->corners[2].w);
}
