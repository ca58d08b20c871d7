// Rays towards lights, and what they may pass on their way.
#include "integrator/random_walk.cl"

// Light that arrives if its ray gets through.
typedef struct {
  Ray ray;
  float distance;  // Zero if there is none.
  float3 radiance;
  Interior interior;
  uint emitter;   // The instance that the light comes from, or NO_INDEX.
  uint2 skipped;  // As for `find_hit`.
  // No walk out of smooth wax can find a point or a sun, so their rays leave it unbent. That gets the flux right, and
  // the scattering soon forgets the direction.
  bool leaves_haze;
} Shadow;

INLINE Shadow no_shadow(void) {
  Shadow shadow;
  shadow.distance = 0;
  return shadow;
}

INLINE Query shadow_query(const Shadow* shadow) {
  return HAS_VEILS || (HAS_EMITTERS && shadow->emitter != NO_INDEX) ? NEAREST_HIT : ANY_HIT;
}

INLINE void dim_by_medium(const World* world, Shadow* shadow, Hit hit) {
  if (hit.t < FLT_MAX || is_endless(shadow->interior))
    shadow->radiance *= transmittance(world, shadow->interior, hit.t);
}

// Takes the ray through a surface, with the share of its light that goes straight on.
INLINE void pass_veil(const World* world, Shadow* shadow, const Boundary* boundary) {
  const float cosine = saturate(-dot3(shadow->ray.direction, boundary->contact.shading_normal));
  Bsdf glass = boundary_bsdf(world, boundary, true, cosine);
  const bool leaves = HAS_HAZE && shadow->leaves_haze && is_smooth(&glass) && boundary->beyond.x < boundary->before.x;
  // That light comes from outside.
  if (leaves) glass.eta = reciprocal(glass.eta);
  const float passed =
      leaves || is_clear(&glass) ? glass_share(boundary->finish) * (1 - dielectric_reflectance(&glass, cosine)) : 0;
  shadow->radiance *= lerp((float3)(1), passed * glass.color, cover_of(boundary));
  shadow->ray = ray_leaving(&boundary->contact, shadow->ray.direction);
  shadow->interior = boundary->beyond;
  if (shadow->distance < FLT_MAX) shadow->distance -= boundary->hit.t;
  if (!(max3(shadow->radiance) > 0)) shadow->distance = 0;
}
