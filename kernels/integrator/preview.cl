// The `preview` mode: no random numbers, so one pass is a finished picture.
#include "film/aov.cl"
#include "lights/envmap.cl"
#include "lights/light.cl"
#include "lights/shadow.cl"

enum { MAX_PREVIEW_BOUNCES = 8 };
#define FAINT 0.03f         // A ray is followed if it carries more than this for each bounce that it has made.
#define DIM 0.008f          // A light is tested for shadow if more than this share of it would be seen.
#define HIGHLIGHT 0.02f     // The least GGX width for lights, so that they glint in mirrors.
#define MIRROR_LIMIT 0.45f  // Reflections fade into a blur of the environment as roughness rises to this.

// A point whose lights are being tested, one at a time.
typedef struct {
  float3 origin, normal, out, throughput;
  uint material;
  Pattern pattern;
  Interior interior;
  uint behind;
  bool is_glass;
  uint next_light;
} Spot;

INLINE bool is_worth_following(const Walk* branch, uint max_bounces) {
  return max3(branch->throughput) > FAINT * branch->turns && branch->turns < max_bounces;
}

// Glass that scatters most of the light that enters it is drawn as a matte surface, of the color that an endless depth
// of it would have (van de Hulst's fit). Returns whether the surface is still glass.
INLINE bool settle_glass(const World* world, Boundary* boundary) {
  if (glass_share(boundary->finish) <= 0.5f) return false;
  if (boundary->is_thin || boundary->beyond.x <= boundary->before.x || !is_hazy(world, boundary->beyond)) return true;
  const global Material* filling = filling_of(world, boundary->beyond);
  const float3 scattering = filling->scattering.xyz * (1 - filling->anisotropy), absorption = filling->absorption.xyz;
  if (luminance(scattering) * world->roles[boundary->hit.instance].thickness < 1) return true;
  const float3 s = approx_sqrt(approx_divide(absorption, absorption + scattering + FLT_MIN));
  boundary->finish.pattern.color *= approx_divide((1 - s) * (1 - 0.139f * s), 1 + 1.17f * s);
  return false;
}

INLINE Spot spot_at(const World* world, const Boundary* boundary, bool is_glass, const Walk* branch) {
  const Contact* contact = &boundary->contact;
  const bool leaves_glass = is_glass && boundary->beyond.x < boundary->before.x;
  const Spot spot = {ray_leaving(contact, contact->normal).origin,
                     contact->shading_normal,
                     outgoing(basis_around(contact->shading_normal), branch->ray.direction),
                     branch->throughput * cover_of(boundary) * as_in_air(world, boundary->before),
                     contact->material,
                     boundary->finish.pattern,
                     HAS_VEILS ? boundary->before : 0,
                     contact->convex,
                     is_glass,
                     leaves_glass || cover_of(boundary) == 0 ? NO_INDEX : 0};
  return spot;
}

// The hard shadow of the next light that is worth a ray. An emitter shines from its center.
INLINE Shadow next_shadow(const World* world, Spot* spot, uint lamp_count, float3* radiance) {
  Shadow shadow = {{spot->origin, spot->normal},    0,    (float3)(0), spot->interior, NO_INDEX,
                   (uint2)(spot->behind, NO_INDEX), false};
  const Finish finish = {world->materials + spot->material, spot->pattern};
  Bsdf bsdf = bsdf_of(finish, OPAQUE, finish.material->ior, spot->out.z);
  bsdf.alpha = max(bsdf.alpha, HIGHLIGHT);
  if (spot->is_glass) bsdf.coat = 1;
  const Basis basis = basis_around(spot->normal);
  while (shadow.distance == 0 && spot->next_light < lamp_count) {
    const global Light* light = world->lights + spot->next_light++;
    const Glimpse glimpse = is_emitter(light) ? glimpse_of_box(&world->geometry, light, spot->origin)
                                              : glimpse_of_source(light, spot->origin);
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
INLINE float3 shade(const World* world, const Boundary* boundary, bool is_glass, Walk* branch, Walk* fork,
                    uint max_bounces) {
  const Contact* contact = &boundary->contact;
  const float3 normal = contact->shading_normal, view = -branch->ray.direction, throughput = branch->throughput;
  const float slant = clamp(dot3(view, normal), 1e-6f, 1.0f), roughness = roughness_of(boundary->finish);
  const float cover = cover_of(boundary);
  const Bsdf bsdf = boundary_bsdf(world, boundary, is_glass, slant);

  const float dielectric = is_glass ? dielectric_reflectance(&bsdf, slant) : bsdf.coat;
  const float3 reflectance = facet_reflectance(&bsdf, lerp(slant, 1.0f, roughness), dielectric);
  const float3 mirrored = reflect(view, normal);
  const float gloss = is_glass ? 1 : 1 - smoothstep(0.0f, MIRROR_LIMIT, roughness);
  float3 radiance = emission_of(boundary->finish) * as_in_air(world, boundary->before);
  if (gloss < 1 || max3(matte_color(&bsdf)) > 0) {
    radiance += cover * (matte_color(&bsdf) * environment_ambient(world->environment, normal) +
                         reflectance * (1 - gloss) * environment_ambient(world->environment, mirrored));
  }
  radiance *= throughput;

  if (cover > 0) ++branch->turns;
  Walk weaker = {ray_leaving(contact, mirrored), throughput * cover * reflectance * gloss, boundary->before,
                 branch->turns, contact->convex};
  const float3 passed = is_glass ? bsdf.color * (1 - dielectric) : 0;
  if (cover == 1 && (!is_glass || dielectric == 1)) {
    *branch = weaker;
    return radiance;
  }
  const bool bends = cover == 1 && !is_thin_glass(&bsdf);
  branch->ray = ray_leaving(contact, bends ? unit(refract(view, normal, bsdf.eta)) : -view);
  branch->throughput *= lerp((float3)(1), passed, cover);
  branch->interior = boundary->beyond;
  branch->behind = NO_INDEX;
  if (max3(weaker.throughput) > max3(branch->throughput)) {
    const Walk stronger = weaker;
    weaker = *branch;
    *branch = stronger;
  }
  if (is_worth_following(fork, max_bounces) || !is_worth_following(&weaker, max_bounces)) {
    return radiance + weaker.throughput * environment_radiance(world, weaker.ray.direction);
  }
  *fork = weaker;
  return radiance;
}

// Each round casts one ray, of whichever kind is due, so work-items in lockstep never wait for each other's kind.
INLINE float3 radiance_along(World* world, const Pass* pass, Ray ray, Notebook* no_notes, Random* no_chance) {
  const uint max_bounces = min(pass->bounces, (uint)MAX_PREVIEW_BOUNCES);
  Walk branch = {ray, (float3)(square(ior_in(world, pass->interior))), pass->interior, 0, NO_INDEX},
       fork = {.throughput = 0};
  Spot spot;
  spot.next_light = NO_INDEX;
  Shadow shadow = no_shadow();
  float3 radiance = 0;
  for (;;) {
    if (!HAS_VEILS || shadow.distance <= 0) {
      shadow =
          spot.next_light < pass->lamp_count ? next_shadow(world, &spot, pass->lamp_count, &radiance) : no_shadow();
    }
    const bool for_shadow = shadow.distance > 0;
    if (!for_shadow && !is_worth_following(&branch, max_bounces)) {
      if (max3(branch.throughput) > 0)
        radiance += branch.throughput * environment_radiance(world, branch.ray.direction);
      if (!is_worth_following(&fork, max_bounces)) return radiance;
      branch = fork;
      fork.throughput = 0;
    }

    const Ray cast = for_shadow ? shadow.ray : branch.ray;
    const Hit hit =
        cast_ray(world, cast, for_shadow ? shadow.distance : FLT_MAX, for_shadow ? shadow_query(&shadow) : NEAREST_HIT,
                 (uint2)(for_shadow ? spot.behind : branch.behind, NO_INDEX));
    if (for_shadow && (!is_hit(hit) || hit.instance == shadow.emitter)) {
      radiance += shadow.radiance;
      shadow.distance = 0;
    } else if (!is_hit(hit)) {
      if (is_endless(branch.interior)) branch.throughput *= unabsorbed(world, branch.interior, FLT_MAX);
      branch.turns = max_bounces;
    } else if (HAS_VEILS || !for_shadow) {
      Boundary boundary = boundary_at(world, cast, hit, HAS_VEILS && for_shadow ? shadow.interior : branch.interior);
      const bool is_glass = settle_glass(world, &boundary);
      if (HAS_VEILS && for_shadow) {
        pass_veil(world, &shadow, &boundary);
        continue;
      }
      branch.throughput *= unabsorbed(world, branch.interior, hit.t);
      spot = spot_at(world, &boundary, is_glass, &branch);
      radiance += shade(world, &boundary, is_glass, &branch, &fork, max_bounces);
    }
  }
}
