// The ray-box test.
#include "util/ray.cl"

// A ray prepared for the slab test. On each axis one of `forward` and `backward` is the reciprocal direction and the
// other zero, so multiply-adds select the near and far planes. GPUs have half as many units for min and max.
typedef struct {
  float3 forward, backward, to_near, to_far;
} SlabRay;

// Conservative traversal: the slabs are widened by the rounding error of the origin, at no cost per box. The host has
// already widened each box by the error of its own coordinates.
INLINE SlabRay slab_ray(Ray ray) {
  const float3 d = ray.direction;
  const float3 inverse = clamp((float3)(fast_rcp(d.x), fast_rcp(d.y), fast_rcp(d.z)), -1e20f, 1e20f);
  const float3 margin = 2 * ROUNDING_ERROR * max_abs(ray.origin) * fabs(inverse);
  const SlabRay slabs = {max(inverse, 0.0f), min(inverse, 0.0f), madd(-ray.origin, inverse, -margin),
                         madd(-ray.origin, inverse, margin)};
  return slabs;
}

// The part of [tmin, tmax] that lies in a box; none if x > y.
INLINE float2 intersect_box(const SlabRay* slabs, float3 low, float3 high, float tmin, float tmax) {
  const float3 near = madd(low, slabs->forward, madd(high, slabs->backward, slabs->to_near));
  const float3 far = madd(high, slabs->forward, madd(low, slabs->backward, slabs->to_far));
  return (float2)(max(max3(near), tmin), min(min3(far), tmax));
}
