// The `path` mode: a path tracer that samples one light at every bounce.
#include "world.cl"

enum { BOUNCES_BEFORE_ROULETTE = 3 };
#define MAX_SURVIVAL 0.95f

typedef struct {
  Ray ray;
  float3 throughput;  // Zero once the path has ended.
  float pdf;          // Of the ray's direction; zero if sampling a light could not have found it.
  uint body;          // The one that the ray is inside, or NO_INDEX.
  uint bounces;
} Path;

// The power heuristic: the share of a sample that goes to the strategy with the first density.
INLINE float mis_weight(float pdf, float other_pdf) { return reciprocal(1 + square(quotient(other_pdf, pdf))); }

INLINE float3 emission_found(const World* world, const Path* path, Hit hit, const Contact* contact) {
  const float3 emission = world->materials[contact->material].emission.xyz;
  const uint light = world->geometry.instances[hit.instance].light;
  if (path->pdf == 0 || light == NO_INDEX) return emission;
  return emission * mis_weight(path->pdf, emitter_pdf(&world->geometry, world->lights + light, path->ray));
}

INLINE Shadow sample_light(const World* world, const Contact* contact, const Bsdf* bsdf, Basis basis, float3 out,
                           Random* random) {
  Shadow shadow = {ray_leaving(contact, contact->normal), 0, (float3)(0), NO_INDEX};
  const float3 from = shadow.ray.origin;
  const LightPick pick = pick_light(&world->geometry, world->lights, world->light_count, from, basis.z, random);
  if (pick.light == NO_INDEX) return shadow;

  const global Light* light = world->lights + pick.light;
  const Glimpse glimpse = glimpse_of(&world->geometry, light, from);
  shadow.ray.direction = sample_direction(&world->geometry, light, glimpse, from, random);
  const Response response = evaluate_bsdf(bsdf, out, into_basis(basis, shadow.ray.direction));
  shadow.radiance = response.value * pick.weight;
  if (is_emitter(light)) {
    const float pdf = emitter_pdf(&world->geometry, light, shadow.ray);
    shadow.radiance *= quotient(mis_weight(pdf, response.pdf), pdf);
    shadow.emitter = light->instance;
  } else {
    shadow.radiance *= glimpse.irradiance;
  }
  const bool arrives = max3(shadow.radiance) > 0 && dot3(shadow.ray.direction, contact->normal) > 0;
  if (arrives) shadow.distance = is_emitter(light) ? FLT_MAX : glimpse.distance;
  return shadow;
}

// An emitter's light is known only once the ray has found which of its surfaces shows.
INLINE float3 light_through(const World* world, const Shadow* shadow, Hit hit) {
  if (shadow_query(shadow) == ANY_HIT) return is_hit(hit) ? 0 : shadow->radiance;
  if (hit.instance != shadow->emitter) return 0;
  return shadow->radiance * world->materials[shown_material(&world->geometry, hit)].emission.xyz;
}

INLINE void play_roulette(Path* path, Random* random) {
  if (path->bounces <= BOUNCES_BEFORE_ROULETTE) return;
  const float survival = min(max3(path->throughput), MAX_SURVIVAL);
  path->throughput *= uniform(random) < survival ? reciprocal(survival) : 0;
}

// Turns the path at a surface, and returns the light that may reach it there.
INLINE Shadow scatter(const World* world, Path* path, const Contact* contact, Random* random) {
  const global Material* material = world->materials + contact->material;
  const Bsdf bsdf = bsdf_of(material, contact->entering, uniform(random) < glass_share(material));
  const Basis basis = basis_around(contact->shading_normal);
  const float3 out = outgoing(basis, path->ray);

  Shadow shadow = sample_light(world, contact, &bsdf, basis, out, random);
  shadow.radiance *= path->throughput;

  const Scattering scattering = sample_bsdf(&bsdf, out, random);
  const float3 direction = unit(out_of_basis(basis, scattering.direction));
  const bool passes = scattering.direction.z < 0;
  // A shading normal can send a ray to the wrong side of the true surface.
  path->throughput *= passes == (dot3(direction, contact->normal) < 0) ? scattering.weight : 0;
  path->ray = ray_leaving(contact, direction);
  path->pdf = scattering.pdf;
  if (passes) path->body = body_beyond(contact);
  ++path->bounces;
  play_roulette(path, random);
  return shadow;
}

INLINE float3 radiance_along(World* world, Ray ray, uint max_bounces, Random* random) {
  Path path = {ray, (float3)(1), 0, NO_INDEX, 0};
  float3 radiance = 0;
  while (max3(path.throughput) > 0) {
    // The last ray can only bring light, and without emitters only the sky has any.
    const bool last = path.bounces == max_bounces;
    const Hit hit = cast_ray(world, path.ray, FLT_MAX, last && !HAS_EMITTERS ? ANY_HIT : NEAREST_HIT);
    if (!is_hit(hit)) return radiance + path.throughput * sky_radiance(world, path.ray.direction);
    if (last && !HAS_EMITTERS) break;

    const Contact contact = contact_at(&world->geometry, path.ray, hit);
    path.throughput *= transmittance(world, path.body, hit.t);
    const float alpha = world->materials[contact.material].alpha;
    if (alpha < 1 && uniform(random) >= alpha) {
      path.ray = ray_leaving(&contact, path.ray.direction);
      path.pdf = 0;
      continue;
    }
    if (HAS_EMITTERS) radiance += path.throughput * emission_found(world, &path, hit, &contact);
    if (last) break;

    const Shadow shadow = scatter(world, &path, &contact, random);
    if (shadow.distance > 0) {
      radiance += light_through(world, &shadow, cast_ray(world, shadow.ray, shadow.distance, shadow_query(&shadow)));
    }
  }
  return radiance;
}
