// Light straight from its source. A vertex samples one light, its BSDF finds others by chance, and multiple importance
// sampling shares each direction between the two.
#include "lights/envmap.cl"
#include "lights/light.cl"
#include "lights/light_tree.cl"
#include "lights/shadow.cl"

// The power heuristic: the share of a sample that goes to the strategy with the first density.
INLINE float mis_weight(float pdf, float other_pdf) { return reciprocal(1 + square(quotient(other_pdf, pdf))); }

// The chances of sampling a sun, a point or an emitter, and the environment; zeros if none shines on the receiver.
INLINE float3 source_chances(const World* world, Receiver receiver) {
  const float3 promises = (float3)(promise_of(world->light_nodes + SUN_TREE, receiver, true),
                                   promise_of(world->light_nodes + LAMP_TREE, receiver, false),
                                   HAS_GLARE ? promise_of(&world->environment->glare, receiver, true) : 0);
  return promises * reciprocal(max(promises.x + promises.y + promises.z, FLT_MIN));
}

typedef struct {
  // Its irradiance is the radiance over the density. Unless an emitter is plain, that leaves out the emission, and the
  // distance is FLT_MAX: only a ray can tell them.
  Glimpse glimpse;
  float pdf;  // INFINITY for a light that has no extent; zero for no light.
  uint emitter;
  Aim aim;
  bool is_source;  // A point or a sun.
} LightSample;

INLINE LightSample sample_light(const World* world, Receiver receiver, float pick, float2 u) {
  LightSample sample = {{(float3)(0), FLT_MAX, (float3)(0)}, 0, NO_INDEX};
  const float3 chances = source_chances(world, receiver);
  if (max3(chances) == 0) return sample;
  if (HAS_GLARE && happens(chances.z, &pick)) {
    sample.glimpse.direction = sample_environment(world, u);
    sample.pdf = chances.z * environment_pdf(world, sample.glimpse.direction);
    sample.glimpse.irradiance = environment_radiance(world, sample.glimpse.direction) * reciprocal(sample.pdf);
    return sample;
  }

  const bool is_sun = happens(quotient(chances.x, chances.x + chances.y), &pick) || chances.y == 0;
  const LightPick picked = pick_in_tree(world->light_nodes, is_sun ? SUN_TREE : LAMP_TREE, receiver, pick);
  const global Light* light = world->lights + picked.light;
  const float chance = picked.chance * (is_sun ? chances.x : chances.y);
  if (is_emitter(light)) {
    sample.aim = sample_emitter(&world->geometry, light, receiver.position, u);
    sample.pdf = chance * sample.aim.pdf;
    sample.glimpse.direction = sample.aim.direction;
    sample.glimpse.irradiance = reciprocal(sample.pdf) * (light->is_plain ? light->color.xyz : 1);
    sample.emitter = light->instance;
    if (light->is_plain)
      sample.glimpse.distance =
          sample.aim.distance - 4 * ROUNDING * (magnitude(receiver.position) + sample.aim.distance);
    return sample;
  }
  sample.is_source = true;
  sample.glimpse = glimpse_of_source(light, receiver.position);
  sample.pdf = INFINITY;
  if (HAS_SUN_DISCS && is_sun && light->reach.x > 0) {
    sample.glimpse.direction = sample_cone(light->place.xyz, light->reach.x, u);
    sample.glimpse.irradiance *= quotient(2, 2 - light->reach.x);
    sample.pdf = chance * cone_pdf(light->reach.x);
  }
  sample.glimpse.irradiance *= reciprocal(chance);
  return sample;
}

// The latest vertex of a path, for sharing what its ray finds with the lights that it might have sampled.
typedef struct {
  Receiver receiver;
  float pdf;       // Of the ray's direction; zero if sampling a light could not have found it.
  bool left_haze;  // Then suns are left to their shadow rays.
} Departure;

INLINE Receiver receiver_at(const Vertex* vertex) {
  const Receiver receiver = {ray_leaving(&vertex->contact, vertex->contact.normal).origin,
                             is_opaque(&vertex->bsdf) ? vertex->basis.z : 0};
  return receiver;
}

INLINE bool takes_light(const Bsdf* bsdf) { return !is_smooth(bsdf) || max3(matte_color(bsdf)) > 0; }

// The shadow ray of one light.
INLINE Shadow aim_at_light(const World* world, const Vertex* vertex, float pick, float2 u, Aim* aim) {
  Shadow shadow = no_shadow();
  if (!takes_light(&vertex->bsdf)) return shadow;
  const LightSample sample = sample_light(world, receiver_at(vertex), pick, u);
  const float3 in = into_basis(vertex->basis, sample.glimpse.direction);
  const bool passes = in.z < 0;
  if (!(sample.pdf > 0) || passes != (dot3(sample.glimpse.direction, vertex->contact.normal) < 0)) return shadow;

  const Response response = evaluate_bsdf(&vertex->bsdf, vertex->out, in);
  shadow.ray = ray_leaving(&vertex->contact, sample.glimpse.direction);
  shadow.interior = passes ? vertex->beyond : vertex->before;
  const bool is_known = sample.glimpse.distance < FLT_MAX;
  shadow.emitter = is_known ? NO_INDEX : sample.emitter;
  shadow.skipped = (uint2)(passes ? NO_INDEX : vertex->contact.convex, is_known ? sample.emitter : NO_INDEX);
  shadow.leaves_haze = sample.is_source && is_hazy(world, shadow.interior);
  shadow.radiance = response.value * sample.glimpse.irradiance;
  if (!shadow.leaves_haze) shadow.radiance *= mis_weight(sample.pdf, response.pdf);
  if (sample.is_source || sample.emitter != NO_INDEX) shadow.radiance *= as_in_air(world, shadow.interior);
  if (max3(shadow.radiance) > 0) shadow.distance = sample.glimpse.distance;
  *aim = sample.aim;
  return shadow;
}

// The light that a shadow ray brings, given what it has hit. The ray goes on only if that is a veil.
// An emitter's light is known only once the ray has found which of its surfaces show.
INLINE float3 light_through(const World* world, Shadow* shadow, Aim aim, Hit hit) {
  const bool from_emitter = HAS_EMITTERS && shadow->emitter != NO_INDEX;
  dim_by_medium(world, shadow, hit);
  if (!HAS_VEILS || !is_hit(hit)) shadow->distance = 0;
  if (!is_hit(hit)) return from_emitter ? 0 : shadow->radiance;

  Boundary boundary = {hit};
  if (HAS_VEILS) boundary = boundary_at(world, shadow->ray, hit, shadow->interior);
  float3 emitted = 0;
  if (from_emitter && boundary.hit.instance == shadow->emitter &&
      leaf_of(boundary.hit) - aim.first_leaf < aim.leaf_count) {
    emitted = shadow->radiance * emission_of(HAS_VEILS ? boundary.finish : finish_at(world, shadow->ray, hit));
  }
  if (HAS_VEILS) pass_veil(world, shadow, &boundary);
  return emitted;
}

// The BSDF's share of an emitter that its ray has hit.
INLINE float emitter_share(const World* world, const Departure* from, float3 direction, Hit hit) {
  const uint index = from->pdf > 0 ? light_of(world, hit) : NO_INDEX;
  if (index == NO_INDEX) return 1;
  const global Light* light = world->lights + index;
  const Ray ray = {from->receiver.position, direction};
  return mis_weight(from->pdf, source_chances(world, from->receiver).y *
                                   chance_in_tree(world->light_nodes, LAMP_TREE, from->receiver, light->order) *
                                   emitter_pdf(&world->geometry, light, hit.triangle, ray));
}

// What a ray that hits nothing brings back: its share of the environment, and of the discs of suns. Those are the
// first lights.
INLINE float3 sky_light(const World* world, const Departure* from, float3 direction, uint lamp_count) {
  float3 radiance = environment_radiance(world, direction);
  if (HAS_GLARE && from->pdf > 0) {
    radiance *= mis_weight(from->pdf, source_chances(world, from->receiver).z * environment_pdf(world, direction));
  }
  if (!HAS_SUN_DISCS || (HAS_HAZE && from->left_haze)) return radiance;
  for (uint i = 0; i < lamp_count && world->lights[i].kind == LIGHT_SUN && world->lights[i].reach.x > 0; ++i) {
    const global Light* sun = world->lights + i;
    if (!is_in_disc(sun, direction) || sun->order == NO_INDEX) continue;
    const float chance = source_chances(world, from->receiver).x *
                         chance_in_tree(world->light_nodes, SUN_TREE, from->receiver, sun->order);
    radiance += sun_radiance(sun) * (from->pdf > 0 ? mis_weight(from->pdf, chance * cone_pdf(sun->reach.x)) : 1);
  }
  return radiance;
}
