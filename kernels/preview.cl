// The `preview` mode: no random numbers, so one pass is a finished picture.
#include "world.cl"

enum { MAX_PREVIEW_BOUNCES = 8 };
#define FAINT 0.02f         // A ray that carries less is not followed.
#define HIGHLIGHT 0.02f     // The least GGX width for lights, so that they glint in mirrors.
#define MIRROR_LIMIT 0.45f  // Reflections fade into a blur of the environment as roughness rises to this.

typedef struct {
  Ray ray;
  float3 throughput;
  uint body;
  uint bounces;
} Branch;

INLINE bool is_worth_following(const Branch* branch, uint max_bounces) {
  return max3(branch->throughput) > FAINT && branch->bounces < max_bounces;
}

// Every light, with a hard shadow. An emitter shines from its center.
INLINE float3 direct_light(World* world, const Contact* contact, const Bsdf* bsdf, Basis basis, float3 out) {
  float3 radiance = 0;
  Ray ray = ray_leaving(contact, contact->normal);
  for (uint i = 0; i < world->light_count; ++i) {
    const global Light* light = world->lights + i;
    const Glimpse glimpse = glimpse_of(&world->geometry, light, ray.origin);
    const float3 gain = glimpse.irradiance * evaluate_bsdf(bsdf, out, into_basis(basis, glimpse.direction)).value;
    if (max3(gain) < 1e-4f * max3(glimpse.irradiance) || max3(gain) == 0) continue;
    ray.direction = glimpse.direction;
    const Hit hit = cast_ray(world, ray, glimpse.distance, is_emitter(light) ? NEAREST_HIT : ANY_HIT);
    if (!is_hit(hit) || hit.instance == light->instance) radiance += gain;
  }
  return radiance;
}

// Returns the light that leaves a surface, and turns the branch. Where glass splits it, the weaker half goes to `fork`
// if that is free; any other ray that is not followed sees the environment.
INLINE float3 shade(World* world, const Contact* contact, Branch* branch, Branch* fork, uint max_bounces) {
  const global Material* material = world->materials + contact->material;
  const float clear = glass_share(material);
  Bsdf bsdf = bsdf_of(material, contact->entering, clear > 0.5f);
  bsdf.alpha = max(bsdf.alpha, HIGHLIGHT);
  const Basis basis = basis_around(contact->shading_normal);
  const float3 out = outgoing(basis, branch->ray), view = -branch->ray.direction, throughput = branch->throughput;

  // A rough surface does not turn into a mirror at a grazing angle.
  const float cosine = bsdf.is_glass ? out.z : mix(out.z, 1.0f, material->roughness);
  const float dielectric = dielectric_reflectance(&bsdf, cosine);
  const float3 reflectance = facet_reflectance(&bsdf, cosine, dielectric), mirrored = reflect(view, basis.z);
  const float gloss = bsdf.is_glass ? 1 : 1 - smoothstep(0.0f, MIRROR_LIMIT, material->roughness);
  float3 radiance = material->emission.xyz +
                    matte_color(&bsdf) * (1 - dielectric) * environment_ambient(world->environment, basis.z) +
                    reflectance * (1 - gloss) * environment_ambient(world->environment, mirrored);
  if (contact->entering || !bsdf.is_glass) radiance += direct_light(world, contact, &bsdf, basis, out);
  radiance *= throughput;

  ++branch->bounces;
  if (material->alpha < 1) {
    branch->ray = ray_leaving(contact, -view);
    branch->throughput *= 1 - material->alpha;
    return material->alpha * (radiance + throughput * reflectance * gloss * sky_radiance(world, mirrored));
  }
  branch->ray = ray_leaving(contact, mirrored);
  branch->throughput *= reflectance * gloss;
  if (!bsdf.is_glass || dielectric == 1) return radiance;

  Branch weaker = {ray_leaving(contact, unit(refract(view, basis.z, bsdf.eta))),
                   throughput * bsdf.color * (1 - dielectric), body_beyond(contact), branch->bounces};
  if (dielectric < 0.5f) {
    const Branch reflected = *branch;
    *branch = weaker;
    weaker = reflected;
  }
  if (is_worth_following(fork, max_bounces) || !is_worth_following(&weaker, max_bounces)) {
    return radiance + weaker.throughput * sky_radiance(world, weaker.ray.direction);
  }
  *fork = weaker;
  return radiance;
}

INLINE float3 radiance_along(World* world, Ray ray, uint bounces, Random* unused) {
  const uint max_bounces = min(bounces, (uint)MAX_PREVIEW_BOUNCES);
  Branch branch = {ray, (float3)(1), NO_INDEX, 0}, fork = {ray, (float3)(0), NO_INDEX, 0};
  float3 radiance = 0;
  for (;;) {
    const Hit hit =
        is_worth_following(&branch, max_bounces) ? cast_ray(world, branch.ray, FLT_MAX, NEAREST_HIT) : no_hit(0);
    if (is_hit(hit)) {
      const Contact contact = contact_at(&world->geometry, branch.ray, hit);
      branch.throughput *= transmittance(world, branch.body, hit.t);
      radiance += shade(world, &contact, &branch, &fork, max_bounces);
      continue;
    }
    if (max3(branch.throughput) > 0) radiance += branch.throughput * sky_radiance(world, branch.ray.direction);
    if (!is_worth_following(&fork, max_bounces)) return radiance;
    branch = fork;
    fork.throughput = 0;
  }
}
