// The program behind `kerf photons`. The host defines KEEPS_FLUENCE as 0 or 1, and makes every material gray.
#define IS_GRAY 1

#include "film/fluence.cl"
#include "geometry/transform.cl"
#include "integrator/random_walk.cl"

// Some walks never end: in an endless medium that does not absorb, or between mirrors.
enum { MAX_PHOTON_STEPS = 1 << 18 };

INLINE void turn_photon(const World* world, Walk* walk, Flight flight, Random* random) {
  Vertex vertex;
  if (HAS_HAZE && flight.scatters) {
    vertex = particle_vertex(world, walk, flight.hit.t);
  } else {
    const Boundary boundary = boundary_at(world, walk->ray, flight.hit, walk->interior);
    if (slip_through(walk, &boundary, random)) return;
    vertex = surface_vertex(world, walk, &boundary, random);
  }
  const float pick = is_particle(&vertex.bsdf) ? 0 : uniform(random);
  turn(walk, &vertex, sample_bsdf(&vertex.bsdf, vertex.out, uniform2(random), pick));
  // Textures and the colors of corners are not gray.
  walk->throughput = walk->throughput.x;
  play_roulette(walk, 1, random);
}

// A work-item starts its next photon as soon as one ends, so those in lockstep do not wait for the longest walk.
kernel void follow_photons(WORLD_PARAMETERS, Beam beam, VoxelGrid grid, global uint2* restrict voxels,
                           global Fates* restrict fates, uint item_count) {
  const uint item = get_global_id(0);
  if (item >= item_count) return;
  World world = WORLD_UNDER(0);
  uint next = beam.first + item * beam.per_item;
  const uint end = min(next + beam.per_item, beam.end);

  Fates sums = {0, 0, 0};
  Walk walk;
  walk.throughput = 0;
  Random random;
  for (uint steps = 0;; ++steps) {
    if (!(walk.throughput.x > 0)) {
      if (next >= end) break;
      const Walk start = {{beam.origin.xyz, beam.direction.xyz}, (float3)(1), beam.interior, 0, NO_INDEX};
      walk = start;
      random = random_for(next, scramble(next), beam.seed);
      ++next;
      steps = 0;
    }
    const float weight = walk.throughput.x;
    walk.throughput = weight;
    const Range range = range_of(&world, &walk, &random);
    const Hit hit = cast_ray(&world, walk.ray, range.limit, NEAREST_HIT, (uint2)(walk.behind, NO_INDEX));
    const Flight flight = fly(&world, &walk, range, hit);
    if (KEEPS_FLUENCE) {
      const float absorption = is_inside(walk.interior) ? filling_of(&world, walk.interior)->absorption.x : 0;
      add_track(&grid, voxels, walk.ray, flight.hit.t, weight, absorption);
    }
    if (escapes(flight)) {
      const bool forward = dot3(walk.ray.direction, beam.direction.xyz) >= 0;
      sums.forward += forward ? walk.throughput.x : 0;
      sums.back += forward ? 0 : walk.throughput.x;
      walk.throughput = 0;
    } else if (steps == MAX_PHOTON_STEPS) {
      sums.unfinished += walk.throughput.x;
      walk.throughput = 0;
    } else {
      turn_photon(&world, &walk, flight, &random);
    }
  }
  fates[item] = sums;
}
