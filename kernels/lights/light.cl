// Each kind of light, as if all of it came from its center.
#include "lights/area_light.cl"

// A light as seen from a point.
typedef struct {
  float3 direction;
  float distance;
  float3 irradiance;  // On a surface that faces it.
} Glimpse;

INLINE bool is_emitter(const global Light* light) { return HAS_EMITTERS && light->kind >= LIGHT_BOX; }

// Of a point or a sun.
INLINE Glimpse glimpse_of_source(const global Light* light, float3 point) {
  Glimpse glimpse = {light->place.xyz, FLT_MAX, light->color.xyz};
  if (light->kind == LIGHT_SUN) return glimpse;
  const float3 offset = light->place.xyz - point;
  const float nearness = inverse_root(max(dot3(offset, offset), FLT_MIN));
  glimpse.direction = offset * nearness;
  glimpse.distance = reciprocal(nearness);
  glimpse.irradiance *= square(nearness * saturate(light->reach.w - dot3(light->reach.xyz, glimpse.direction)));
  return glimpse;
}

// An estimate.
INLINE Glimpse glimpse_of_box(const Geometry* geometry, const global Light* light, float3 point) {
  const Frame frame = geometry->instances[light->instance].frame;
  const float3 own_point = point_into(frame, point) - light->place.xyz, offset = vector_out_of(frame, -own_point);
  const float extent = dot3(side_weights(light->reach.xyz, own_point), 1) / fabs(frame_determinant(frame));
  const float nearness = inverse_root(max(dot3(offset, offset), FLT_MIN));
  const Glimpse glimpse = {offset * nearness, reciprocal(nearness),
                           light->color.xyz * min(extent * nearness * square(nearness), PI)};
  return glimpse;
}

// A disc of even radiance whose irradiance is the sun's.
INLINE float3 sun_radiance(const global Light* sun) {
  return sun->color.xyz * reciprocal(PI * sun->reach.x * (2 - sun->reach.x));
}

INLINE bool is_in_disc(const global Light* sun, float3 direction) {
  const float3 chord = direction - sun->place.xyz;
  return dot3(chord, chord) < 2 * sun->reach.x;
}
