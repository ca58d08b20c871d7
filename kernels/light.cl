// Points, suns and emitters.
//
// An emitter is sampled through its bounding box: a ray is aimed at a side of the box, and takes the emission of
// whatever part of the emitter it hits. That serves any shape, a moving CSG result included, and is exact for a box.
#include "geometry.cl"
#include "material.cl"

// A light as seen from a point.
typedef struct {
  float3 direction;
  float distance;
  float3 irradiance;  // On a surface that faces it. For an emitter, an estimate.
} Glimpse;

INLINE bool is_emitter(const global Light* light) { return HAS_EMITTERS && light->kind == LIGHT_EMITTER; }

// For each axis, the area of the side that faces the point times the point's height over it; zero if neither side does.
// That is the side's solid angle, but for a factor that the three have in common.
INLINE float3 side_weights(float3 reach, float3 point) {
  return 4 * reach.yzx * reach.zxy * max(fabs(point) - reach, 0.0f);
}

INLINE Glimpse glimpse_of(const Geometry* geometry, const global Light* light, float3 point) {
  Glimpse glimpse = {light->place.xyz, FLT_MAX, light->color.xyz};
  if (light->kind == LIGHT_SUN) return glimpse;

  float3 offset = light->place.xyz - point;
  float extent = 0;
  if (is_emitter(light)) {
    const Frame frame = geometry->instances[light->instance].frame;
    const float3 own_point = point_into(frame, point) - light->place.xyz;
    offset = vector_out_of(frame, -own_point);
    extent = dot3(side_weights(light->reach.xyz, own_point), 1) / fabs(frame_determinant(frame));
  }
  const float nearness = inverse_root(max(dot3(offset, offset), FLT_MIN));
  glimpse.direction = offset * nearness;
  glimpse.distance = reciprocal(nearness);
  glimpse.irradiance *= is_emitter(light) ? min(extent * nearness * square(nearness), PI) : square(nearness);
  return glimpse;
}

// The density, by solid angle, with which `sample_emitter` picks a ray that meets the emitter's box.
INLINE float emitter_pdf(const Geometry* geometry, const global Light* light, Ray ray) {
  const Frame frame = geometry->instances[light->instance].frame;
  const float3 point = point_into(frame, ray.origin) - light->place.xyz;
  const float total = dot3(side_weights(light->reach.xyz, point), 1);
  const float3 speed = max(fabs(vector_into(frame, ray.direction)), FLT_MIN);
  const float t = max3(max(fabs(point) - light->reach.xyz, 0.0f) / speed);
  return total > 0 ? t * t * t * fabs(frame_determinant(frame)) / total : 0;
}

// The direction to a random point of the sides that face `from`, which lies outside the box.
INLINE float3 sample_emitter(const Geometry* geometry, const global Light* light, float3 from, Random* random) {
  const Frame frame = geometry->instances[light->instance].frame;
  const float3 point = point_into(frame, from) - light->place.xyz, weights = side_weights(light->reach.xyz, point);
  const float pick = uniform(random) * dot3(weights, 1);
  const float2 u = 2 * uniform2(random) - 1;
  const float3 near = sign(point);
  const float3 target = pick < weights.x               ? (float3)(near.x, u)
                        : pick < weights.x + weights.y ? (float3)(u.x, near.y, u.y)
                                                       : (float3)(u, near.z);
  return unit(vector_out_of(frame, target * light->reach.xyz - point));
}

// The direction to a random point of a light.
INLINE float3 sample_direction(const Geometry* geometry, const global Light* light, Glimpse glimpse, float3 from,
                               Random* random) {
  if (is_emitter(light)) return sample_emitter(geometry, light, from, random);
  if (light->reach.x == 0) return glimpse.direction;
  const float2 u = uniform2(random);
  return out_of_basis(basis_around(glimpse.direction), around_z(1 - u.x * light->reach.x, u.y));
}

enum { MAX_LIGHT_CANDIDATES = 16 };

typedef struct {
  uint light;    // NO_INDEX if no light shines on the point.
  float weight;  // One over the chance of that pick.
} LightPick;

// Picks a light in proportion to what it would give if nothing were in the way. Of many lights, only an evenly spaced
// random few are considered.
INLINE LightPick pick_light(const Geometry* geometry, const global Light* lights, uint count, float3 point,
                            float3 normal, Random* random) {
  const uint stride = (count + MAX_LIGHT_CANDIDATES - 1) / MAX_LIGHT_CANDIDATES;
  LightPick pick = {NO_INDEX, 0};
  float total = 0, picked = 1;
  for (uint i = stride > 1 ? convert_uint(uniform(random) * stride) : 0; i < count; i += stride) {
    const Glimpse glimpse = glimpse_of(geometry, lights + i, point);
    // Part of an emitter may show when its center does not.
    const float cosine = max(dot3(glimpse.direction, normal), is_emitter(lights + i) ? 0.2f : 0.0f);
    const float promise = luminance(glimpse.irradiance) * cosine;
    total += promise;
    if (uniform(random) * total < promise) {
      pick.light = i;
      picked = promise;
    }
  }
  pick.weight = stride * quotient(total, picked);
  return pick;
}
