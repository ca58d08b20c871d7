// Incident light from delta lights, and a point approximation of area lights.
#include "lights/area_light.cl"

// A light as seen from a point.
typedef struct {
  float3 direction;
  float distance;
  float3 irradiance;  // At normal incidence.
} LightIncidence;

INLINE bool is_emitter(const global Light* light) { return HAS_EMITTERS && light->kind >= LIGHT_BOX; }

// Of a point or a sun.
INLINE LightIncidence delta_light_incidence(const global Light* light, float3 point) {
  LightIncidence incidence = {light->position.xyz, FLT_MAX, light->color.xyz};
  if (light->kind == LIGHT_SUN) return incidence;
  const float3 offset = light->position.xyz - point;
  const float inv_distance = fast_rsqrt(max(dot3(offset, offset), FLT_MIN));
  incidence.direction = offset * inv_distance;
  incidence.distance = fast_rcp(inv_distance);
  incidence.irradiance *=
      square(inv_distance * saturate(light->extent.w - dot3(light->extent.xyz, incidence.direction)));
  return incidence;
}

// Approximates the box by a point at its center.
INLINE LightIncidence box_light_incidence(const Geometry* geometry, const global Light* light, float3 point) {
  const LocalFrame frame = load_frame(&geometry->instances[light->instance].frame);
  const float3 local_point = point_to_local(frame, point) - light->position.xyz,
               offset = vector_to_world(frame, -local_point);
  const float extent = dot3(side_weights(light->extent.xyz, local_point), 1) / fabs(frame_determinant(frame));
  const float inv_distance = fast_rsqrt(max(dot3(offset, offset), FLT_MIN));
  const LightIncidence incidence = {offset * inv_distance, fast_rcp(inv_distance),
                                    light->color.xyz * min(extent * inv_distance * square(inv_distance), PI)};
  return incidence;
}

// That of a uniform disc with the sun's irradiance.
INLINE float3 sun_radiance(const global Light* sun) {
  return sun->color.xyz * fast_rcp(PI * sun->extent.x * (2 - sun->extent.x));
}

INLINE bool is_in_disc(const global Light* sun, float3 direction) {
  const float3 chord = direction - sun->position.xyz;
  return dot3(chord, chord) < 2 * sun->extent.x;
}
