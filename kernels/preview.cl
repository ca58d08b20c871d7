// The `preview` mode: no random numbers, so one pass is a finished picture.
#include "world.cl"

enum { MAX_PREVIEW_BOUNCES = 8 };
#define FAINT 0.03f         // A ray is followed if it carries more than this for each bounce that it has made.
#define DIM 0.008f          // A light is tested for shadow if more than this share of it would be seen.
#define HIGHLIGHT 0.02f     // The least GGX width for lights, so that they glint in mirrors.
#define MIRROR_LIMIT 0.45f  // Reflections fade into a blur of the environment as roughness rises to this.

typedef struct {
  Ray ray;
  float3 throughput;
  uint body;
  uint bounces;
} Branch;

// A point whose lights are being tested, one at a time.
typedef struct {
  float3 origin, normal, out, throughput;
  uint material;
  uint next_light;
} Spot;

INLINE bool is_worth_following(const Branch* branch, uint max_bounces) {
  return max3(branch->throughput) > FAINT * branch->bounces && branch->bounces < max_bounces;
}

INLINE Bsdf preview_bsdf(const global Material* material, bool entering) {
  Bsdf bsdf = bsdf_of(material, entering, glass_share(material) > 0.5f);
  bsdf.alpha = max(bsdf.alpha, HIGHLIGHT);
  return bsdf;
}

INLINE Spot spot_at(const World* world, const Contact* contact, const Branch* branch) {
  const global Material* material = world->materials + contact->material;
  const bool in_glass = !contact->entering && glass_share(material) > 0.5f;
  const Spot spot = {ray_leaving(contact, contact->normal).origin,
                     contact->shading_normal,
                     outgoing(basis_around(contact->shading_normal), branch->ray),
                     branch->throughput * material->alpha,
                     contact->material,
                     in_glass ? NO_INDEX : 0};
  return spot;
}

// The hard shadow of the next light that is worth a ray. An emitter shines from its center.
INLINE Shadow next_shadow(const World* world, Spot* spot, float3* radiance) {
  Shadow shadow = {{spot->origin, spot->normal}, 0, (float3)(0), NO_INDEX};
  const Bsdf bsdf = preview_bsdf(world->materials + spot->material, true);
  const Basis basis = basis_around(spot->normal);
  while (shadow.distance == 0 && spot->next_light < world->light_count) {
    const global Light* light = world->lights + spot->next_light++;
    const Glimpse glimpse = glimpse_of(&world->geometry, light, spot->origin);
    const float3 share = spot->throughput * evaluate_bsdf(&bsdf, spot->out, into_basis(basis, glimpse.direction)).value;
    shadow.ray.direction = glimpse.direction;
    shadow.radiance = share * glimpse.irradiance;
    shadow.emitter = is_emitter(light) ? light->instance : NO_INDEX;
    if (max3(share) > DIM) {
      shadow.distance = glimpse.distance;
    } else {
      *radiance += shadow.radiance;
    }
  }
  return shadow;
}

// Returns the light that leaves a surface, but for that of the lights, and turns the branch. Where glass splits it, the
// weaker half goes to `fork` if that is free; any other ray that is not followed sees the environment.
INLINE float3 shade(const World* world, const Contact* contact, Branch* branch, Branch* fork, uint max_bounces) {
  const global Material* material = world->materials + contact->material;
  const Bsdf bsdf = preview_bsdf(material, contact->entering);
  const float3 normal = contact->shading_normal, view = -branch->ray.direction, throughput = branch->throughput;
  const float slant = clamp(dot3(view, normal), 1e-6f, 1.0f);

  // A rough surface does not turn into a mirror at a grazing angle.
  const float cosine = bsdf.is_glass ? slant : mix(slant, 1.0f, material->roughness);
  const float dielectric = dielectric_reflectance(&bsdf, cosine);
  const float3 reflectance = facet_reflectance(&bsdf, cosine, dielectric), mirrored = reflect(view, normal);
  const float gloss = bsdf.is_glass ? 1 : 1 - smoothstep(0.0f, MIRROR_LIMIT, material->roughness);
  float3 radiance = material->emission.xyz;
  if (gloss < 1 || max3(matte_color(&bsdf)) > 0) {
    radiance += matte_color(&bsdf) * (1 - dielectric) * environment_ambient(world->environment, normal) +
                reflectance * (1 - gloss) * environment_ambient(world->environment, mirrored);
  }
  radiance *= throughput * material->alpha;

  ++branch->bounces;
  Branch weaker = {ray_leaving(contact, mirrored), throughput * material->alpha * reflectance * gloss, branch->body,
                   branch->bounces};
  if (material->alpha < 1) {
    branch->ray = ray_leaving(contact, -view);
    branch->throughput *= 1 - material->alpha;
  } else if (bsdf.is_glass && dielectric < 1) {
    branch->ray = ray_leaving(contact, unit(refract(view, normal, bsdf.eta)));
    branch->throughput *= bsdf.color * (1 - dielectric);
    branch->body = body_beyond(contact);
  } else {
    *branch = weaker;
    return radiance;
  }
  if (max3(weaker.throughput) > max3(branch->throughput)) {
    const Branch stronger = weaker;
    weaker = *branch;
    *branch = stronger;
  }
  if (is_worth_following(fork, max_bounces) || !is_worth_following(&weaker, max_bounces)) {
    return radiance + weaker.throughput * sky_radiance(world, weaker.ray.direction);
  }
  *fork = weaker;
  return radiance;
}

// Each round casts one ray, of whichever kind is due, so work-items in lockstep never wait for each other's kind.
INLINE float3 radiance_along(World* world, Ray ray, uint bounces, Random* unused) {
  const uint max_bounces = min(bounces, (uint)MAX_PREVIEW_BOUNCES);
  Branch branch = {ray, (float3)(1), NO_INDEX, 0}, fork = {ray, (float3)(0), NO_INDEX, 0};
  Spot spot = {.next_light = NO_INDEX};
  float3 radiance = 0;
  for (;;) {
    Shadow shadow = {.distance = 0};
    if (spot.next_light < world->light_count) shadow = next_shadow(world, &spot, &radiance);
    const bool for_shadow = shadow.distance > 0;
    if (!for_shadow && !is_worth_following(&branch, max_bounces)) {
      if (max3(branch.throughput) > 0) radiance += branch.throughput * sky_radiance(world, branch.ray.direction);
      if (!is_worth_following(&fork, max_bounces)) return radiance;
      branch = fork;
      fork.throughput = 0;
    }

    const Hit hit = cast_ray(world, for_shadow ? shadow.ray : branch.ray, for_shadow ? shadow.distance : FLT_MAX,
                             for_shadow ? shadow_query(&shadow) : NEAREST_HIT);
    if (for_shadow) {
      if (!is_hit(hit) || hit.instance == shadow.emitter) radiance += shadow.radiance;
    } else if (is_hit(hit)) {
      const Contact contact = contact_at(&world->geometry, branch.ray, hit);
      branch.throughput *= transmittance(world, branch.body, hit.t);
      spot = spot_at(world, &contact, &branch);
      radiance += shade(world, &contact, &branch, &fork, max_bounces);
    } else {
      branch.bounces = max_bounces;
    }
  }
}
