// The `path` mode: a path tracer that samples one light at every turn.
#include "film/aov.cl"
#include "lights/direct.cl"

enum { TURNS_BEFORE_ROULETTE = 2, FREE_TURNS = 8, FREE_TURNS_IN_HAZE = 1024 };
#define MAX_SURVIVAL 0.95f

// After its free turns even a bright path may end. Light turns hundreds of times in wax, and ending such paths early
// would leave a few very bright ones.
INLINE float most_survival(const Walk* walk, bool was_in_haze) {
  if (!HAS_HAZE || !was_in_haze) return walk->turns < FREE_TURNS ? 1 : MAX_SURVIVAL;
  return walk->turns < FREE_TURNS_IN_HAZE ? 1 : 0.998f;
}

// The numbers that one vertex spends.
typedef struct {
  float light_pick, lobe_pick;
  float2 on_light, direction;
} Draw;

INLINE Draw draw_for(uint vertex, const Pass* pass, Random* random) {
  const uint4 point = vertex == 0 ? pass->at_first : vertex == 1 ? pass->at_second : pass->at_third;
  const float2 picks = uniform2(random), on_light = next_pair(random, vertex < 3, point.xy);
  const Draw draw = {picks.x, picks.y, on_light, next_pair(random, vertex < 3, point.zw)};
  return draw;
}

// Turns the walk, and returns the light that may reach it there. After its last turn it can only go straight on.
INLINE Shadow scatter(const World* world, Walk* walk, const Vertex* vertex, bool last, Draw draw, Departure* from,
                      Aim* aim, Random* random) {
  Shadow shadow = no_shadow();
  if (!last) shadow = aim_at_light(world, vertex, draw.light_pick, draw.on_light, aim);
  if (shadow.distance > 0) shadow.radiance *= walk->throughput;

  const Scattering scattering = sample_bsdf(&vertex->bsdf, vertex->out, draw.direction, draw.lobe_pick);
  turn(walk, vertex, scattering);
  if (goes_straight(vertex, scattering)) return shadow;
  if (last) walk->throughput = 0;
  from->receiver = receiver_at(vertex);
  from->pdf = scattering.pdf;
  if (scattering.pdf > 0) from->left_haze = is_hazy(world, walk->interior);
  if (walk->turns > TURNS_BEFORE_ROULETTE) {
    play_roulette(walk, most_survival(walk, is_hazy(world, vertex->before) || is_hazy(world, vertex->beyond)), random);
  }
  return shadow;
}

INLINE float3 emission_found(const World* world, const Walk* walk, const Departure* from, const Boundary* boundary) {
  const float3 emitted = emission_of(boundary->finish);
  if (!(max3(emitted) > 0)) return emitted;
  return emitted * (walk->throughput * as_in_air(world, boundary->before) *
                    emitter_share(world, from, walk->ray.direction, boundary->hit));
}

// Rounds alternate between the walk's ray and the shadow ray, even if there is none, so that work-items in lockstep
// shade together. Both are cast from one place: a GPU is a sixth faster with one copy of the traversal than with two.
INLINE float3 radiance_along(World* world, const Pass* pass, Ray ray, Notebook* notebook, Random* random) {
  Walk walk = {ray, (float3)(square(ior_in(world, pass->interior))), pass->interior, 0, NO_INDEX};
  Departure from = {.pdf = 0};
  Shadow shadow = no_shadow();
  Aim aim;
  float3 radiance = 0;
  bool for_shadow = false;
  for (uint vertices = 0; shadow.distance > 0 || max3(walk.throughput) > 0;) {
    // The last ray can only bring light, and it may be that only the sky has any.
    const bool last = walk.turns == pass->bounces, seeks_sky = last && !HAS_EMITTERS && !HAS_VEILS;
    const Range range = for_shadow ? endless_range() : range_of(world, &walk, random);
    const Ray cast = for_shadow ? shadow.ray : walk.ray;
    Hit hit = no_hit(0);
    if (!for_shadow || shadow.distance > 0) {
      const Query query = for_shadow ? shadow_query(&shadow) : seeks_sky ? ANY_HIT : NEAREST_HIT;
      hit = cast_ray(world, cast, for_shadow ? shadow.distance : range.limit, query,
                     for_shadow ? shadow.skipped : (uint2)(walk.behind, NO_INDEX));
    }
    if (for_shadow) {
      if (shadow.distance > 0) radiance += light_through(world, &shadow, aim, hit);
      for_shadow = HAS_VEILS && shadow.distance > 0;
      if (!for_shadow) shadow = no_shadow();
      continue;
    }

    const Flight flight = fly(world, &walk, range, hit);
    if (seeks_sky && !escapes(flight)) walk.throughput = 0;
    if (seeks_sky || escapes(flight)) break;
    Vertex vertex;
    if (HAS_HAZE && flight.scatters) {
      note_particle(notebook);
      vertex = particle_vertex(world, &walk, flight.hit.t);
    } else {
      const Boundary boundary = boundary_at(world, cast, flight.hit, walk.interior);
      const float3 emitted = emission_found(world, &walk, &from, &boundary);
      if (max3(emitted) > 0) radiance += emitted;
      note_surface(notebook, &boundary, pass->camera.eye.xyz, pass->camera.forward.xyz, emitted);
      if (last && !HAS_VEILS) {
        walk.throughput = 0;
        break;
      }
      if (slip_through(&walk, &boundary, random)) continue;
      vertex = surface_vertex(world, &walk, &boundary, random);
    }
    const Draw draw = draw_for(vertices++, pass, random);
    shadow = scatter(world, &walk, &vertex, HAS_VEILS && last, draw, &from, &aim, random);
    for_shadow = true;
  }
  // Out here, work-items in lockstep look at the sky together.
  const float3 sky =
      max3(walk.throughput) > 0 ? walk.throughput * sky_light(world, &from, walk.ray.direction, pass->lamp_count) : 0;
  note_sky(notebook, sky);
  return radiance + sky;
}
