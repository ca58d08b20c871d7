// Shadow rays, and transparent shadows.
#include "integrator/random_walk.cl"

// A shadow ray, and its contribution if it is not occluded.
typedef struct {
  Ray ray;
  float distance;  // Zero if there is none.
  float3 radiance;
  VolumeStack volumes;
  uint emitter;   // The instance that the light comes from, or NO_INDEX.
  uint2 skipped;  // As for `intersect_scene`.
  // No path can hit a delta light through a smooth boundary, so shadow rays leave a scattering medium unrefracted. That
  // keeps the flux, and multiple scattering hides the error in direction.
  bool leaves_medium;
} ShadowRay;

INLINE ShadowRay no_shadow(void) {
  ShadowRay shadow;
  shadow.distance = 0;
  return shadow;
}

INLINE Query shadow_query(const ShadowRay* shadow) {
  return HAS_TRANSPARENT_SHADOWS || (HAS_EMITTERS && shadow->emitter != NO_INDEX) ? CLOSEST_HIT : ANY_HIT;
}

INLINE void attenuate_by_medium(const SceneData* scene, ShadowRay* shadow, Hit hit) {
  if (hit.t < FLT_MAX || is_unbounded(shadow->volumes))
    shadow->radiance *= transmittance(scene, shadow->volumes, hit.t);
}

// Continues the shadow ray through a surface, attenuated by its unrefracted transmission.
INLINE void pass_transparent_surface(const SceneData* scene, ShadowRay* shadow, const Interface* interface) {
  const float cosine = saturate(-dot3(shadow->ray.direction, interface->surface.shading_normal));
  Bsdf glass = interface_bsdf(scene, interface, true, cosine);
  const bool leaves =
      HAS_SCATTERING && shadow->leaves_medium && is_specular(&glass) && interface->after.x < interface->before.x;
  // The light travels inwards.
  if (leaves) glass.eta = fast_rcp(glass.eta);
  const float passed = leaves || is_null_interface(&glass)
                           ? transmission_weight(&interface->material_point) * (1 - fresnel_dielectric(&glass, cosine))
                           : 0;
  float uncovered = 1;
  if (has_clearcoat(&interface->material_point))
    uncovered -= clearcoat_bsdf(scene, &interface->material_point, max(cosine, 1e-6f)).specular_albedo;
  if (has_sheen(&interface->material_point))
    uncovered *= 1 - max3(sheen_layer(scene, &interface->material_point, cosine).albedo);
  shadow->radiance *= lerp((float3)(1), uncovered * passed * glass.color, opacity(interface));
  shadow->ray = spawn_ray(&interface->surface, shadow->ray.direction);
  shadow->volumes = interface->after;
  if (shadow->distance < FLT_MAX) shadow->distance -= interface->hit.t;
  if (!(max3(shadow->radiance) > 0)) shadow->distance = 0;
}
