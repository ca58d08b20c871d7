// The program behind `kerf photons`. The host defines WRITE_FLUENCE as 0 or 1, and makes every material gray.
#define MONOCHROME 1

#include "film/fluence.cl"
#include "geometry/transform.cl"
#include "integrator/random_walk.cl"

// Some paths never end: in an unbounded medium that does not absorb, or between mirrors.
enum { MAX_PHOTON_STEPS = 1 << 18 };

INLINE void scatter_photon(const SceneData* scene, PathState* path, PathSegment segment, Sampler* sampler) {
  Vertex vertex;
  if (HAS_SCATTERING && segment.scatters) {
    vertex = medium_vertex(scene, path, segment.hit.t);
  } else {
    const Interface interface = interface_at(scene, path->ray, segment.hit, path->volumes);
    if (pass_if_transparent(path, &interface, sampler)) return;
    vertex = surface_vertex(scene, path, &interface, sampler);
  }
  const float pick = is_phase_function(&vertex.bsdf) ? 0 : next_1d(sampler);
  scatter_path(path, &vertex, sample_bsdf(&vertex.bsdf, vertex.wo, next_2d(sampler), pick));
  // Textures and vertex colors are not monochrome.
  path->throughput = path->throughput.x;
  russian_roulette(path, 1, sampler);
}

// Path regeneration: a work-item starts its next photon as soon as one ends, so none waits for the longest path.
kernel void follow_photons(SCENE_PARAMETERS, Beam beam, VoxelGrid grid, global uint2* restrict voxels,
                           global PhotonTally* restrict tallies, uint item_count) {
  const uint item = get_global_id(0);
  if (item >= item_count) return;
  SceneData scene = SCENE_DATA(0);
  uint next = beam.first + item * beam.per_item;
  const uint end = min(next + beam.per_item, beam.end);

  PhotonTally sums = {0, 0, 0};
  PathState path;
  path.throughput = 0;
  Sampler sampler;
  for (uint steps = 0;; ++steps) {
    if (!(path.throughput.x > 0)) {
      if (next >= end) break;
      const PathState start = {{beam.origin.xyz, beam.direction.xyz}, (float3)(1), beam.volumes, 0, NO_INDEX};
      path = start;
      sampler = make_sampler(next, pcg_hash(next), beam.seed);
      ++next;
      steps = 0;
    }
    const float weight = path.throughput.x;
    path.throughput = weight;
    const FreeFlight flight = sample_free_flight(&scene, &path, &sampler);
    const Hit hit = trace_ray(&scene, path.ray, flight.tmax, CLOSEST_HIT, (uint2)(path.convex_instance, NO_INDEX));
    const PathSegment segment = advance_path(&scene, &path, flight, hit);
    if (WRITE_FLUENCE) {
      const float absorption = is_inside(path.volumes) ? current_medium(&scene, path.volumes)->absorption.x : 0;
      add_track(&grid, voxels, path.ray, segment.hit.t, weight, absorption);
    }
    if (escapes(segment)) {
      const bool forward = dot3(path.ray.direction, beam.direction.xyz) >= 0;
      sums.forward += forward ? path.throughput.x : 0;
      sums.back += forward ? 0 : path.throughput.x;
      path.throughput = 0;
    } else if (steps == MAX_PHOTON_STEPS) {
      sums.unfinished += path.throughput.x;
      path.throughput = 0;
    } else {
      scatter_photon(&scene, &path, segment, &sampler);
    }
  }
  tallies[item] = sums;
}
