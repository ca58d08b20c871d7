// Everything that an integrator can see.
#include "contact.cl"
#include "envmap.cl"
#include "light.cl"

typedef struct {
  Geometry geometry;
  const global Material* materials;
  const global Light* lights;
  uint light_count;
  const global Environment* environment;
  const global half* texels;
  uint rays_cast;
} World;

INLINE Hit cast_ray(World* world, Ray ray, float tmax, Query query) {
  ++world->rays_cast;
  return find_hit(&world->geometry, ray, 0, tmax, query);
}

// Light that arrives if its ray gets through.
typedef struct {
  Ray ray;
  float distance;  // Zero if there is none.
  float3 radiance;
  uint emitter;  // The instance that the light comes from, or NO_INDEX.
} Shadow;

INLINE Query shadow_query(const Shadow* shadow) {
  return HAS_EMITTERS && shadow->emitter != NO_INDEX ? NEAREST_HIT : ANY_HIT;
}

INLINE float3 sky_radiance(const World* world, float3 direction) {
  return environment_radiance(world->environment, world->texels, direction);
}

// What is left of light after a distance inside a body, or in the open if that is NO_INDEX.
INLINE float3 transmittance(const World* world, uint body, float distance) {
  return body == NO_INDEX ? 1 : native_exp(-world->materials[body].absorption.xyz * distance);
}

// The body that a ray is in once it has passed through the surface.
INLINE uint body_beyond(const Contact* contact) { return contact->entering ? contact->body : NO_INDEX; }

// The direction back along the ray, in the shading frame. Rounding must not put it under the surface.
INLINE float3 outgoing(Basis basis, Ray ray) {
  const float3 out = into_basis(basis, -ray.direction);
  return (float3)(out.xy, clamp(out.z, 1e-6f, 1.0f));
}
