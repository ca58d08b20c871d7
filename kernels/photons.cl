// The program behind `kerf photons`. The host defines WRITE_FLUENCE as 0 or 1, and makes every material gray. It
// defines LISTED_INSTANCES as the number of instances if they have few surfaces and no triangles, else as 0.
#define MONOCHROME 1
// A check takes a traversal, and without triangles only rounding can cause a leak.
#define BOUNCES_BETWEEN_LEAK_CHECKS (LISTED_INSTANCES > 0 ? 1024 : 32)

#include "film/fluence.cl"
#include "geometry/transform.cl"
#include "integrator/random_walk.cl"

// Some paths never end: in an unbounded medium that does not absorb, or between mirrors.
enum { MAX_PHOTON_STEPS = 1 << 18 };

// So many scatterings in a row are done before work-items in lockstep shade their surfaces, which is rare and costly.
enum { MEDIUM_PATIENCE = 8 };

INLINE void scatter_photon(PathState* path, const Vertex* vertex, float pick, Sampler* sampler) {
  scatter_path(path, vertex, sample_bsdf(&vertex->bsdf, vertex->wo, next_2d(sampler), pick));
  // Textures and vertex colors are not monochrome.
  path->throughput = path->throughput.x;
  russian_roulette(path, 1, sampler);
}

INLINE void scatter_at_surface(const SceneData* scene, PathState* path, Hit hit, Sampler* sampler) {
  Interface interface;
  load_interface(scene, path->ray, hit, path->volumes, 0, PHYSICAL_MAPS, &interface);
  if (pass_if_transparent(path, &interface, sampler)) return;
  const Vertex vertex = surface_vertex(scene, path, &interface, sampler);
  scatter_photon(path, &vertex, next_1d(sampler), sampler);
}

// Whether the ray crosses none of the scene's surfaces before tmax. Where those are few, testing them all takes a
// fraction of the time of a traversal, and work-items do not diverge.
INLINE bool crosses_no_surface(const SceneData* scene, Ray ray, float tmax) {
  bool crosses = false;
  for (uint i = 0; i < LISTED_INSTANCES; ++i) {
    const Ray own = ray_to_local(load_frame(&scene->geometry.instances[i].frame), ray);
    const uint first = scene->instance_shading[i].first_surface, end = first + scene->instance_shading[i].surface_count;
    for (uint index = first; index < end; ++index) {
      const uint tagged = index * (uint)sizeof(Surface) + scene->geometry.surfaces[index].kind;
      crosses |= classify_surface(&scene->geometry, tagged, own, 0, tmax, false).t_next <= tmax;
    }
  }
  return LISTED_INSTANCES > 0 && !crosses;
}

// Returns the last segment. If that ends in the medium, the photon has scattered there.
INLINE PathSegment walk_medium(SceneData* scene, PathState* path, Sampler* sampler, const VoxelGrid* grid,
                               global uint2* voxels, PendingTrack* pending, uint* steps) {
  PathSegment segment;
  uint scatterings = 0;
  do {
    const float weight = path->throughput.x;
    path->throughput = weight;
    const Sampler before = *sampler;
    const FreeFlight flight = sample_free_flight(scene, path, sampler);
    Hit hit = no_hit(flight.tmax);
    if (!crosses_no_surface(scene, path->ray, flight.tmax)) {
      // Work-items in lockstep traverse together, at the start of their next walk. That draws this flight again.
      if (LISTED_INSTANCES > 0 && scatterings > 0) {
        *sampler = before;
        break;
      }
      hit = trace_ray(scene, path->ray, flight.tmax, CLOSEST_HIT, (uint2)(path->convex_instance, NO_INDEX));
    }
    ++*steps;
    segment = advance_path(scene, path, flight, hit);
    if (WRITE_FLUENCE) {
      const float absorption = is_inside(path->volumes) ? current_medium(scene, path->volumes)->absorption.x : 0;
      add_track(grid, voxels, pending, path->ray, segment.hit.t, weight, absorption);
    }
    if (segment.scatters) {
      const Vertex vertex = medium_vertex(scene, path, segment.hit.t);
      scatter_photon(path, &vertex, 0, sampler);
    }
  } while (segment.scatters && path->throughput.x > 0 && ++scatterings < MEDIUM_PATIENCE);
  return segment;
}

// Persistent threads with path regeneration: a work-item takes the next photon as soon as its own ends, so none waits
// for the longest path. `started` counts the photons that have been taken; the last work-item to stop resets it to
// zero.
SCALAR_KERNEL void follow_photons(SCENE_PARAMETERS, Beam beam, VoxelGrid grid, global uint2* restrict voxels,
                                  global uint* restrict started, global PhotonTally* restrict tallies,
                                  uint item_count) {
  const uint item = get_global_id(0);
  if (item >= item_count || is_spare_lane()) return;
  SceneData scene = SCENE_DATA(0);
  PhotonTally sums = {0, 0, 0};
  PendingTrack pending = {0, 0};
  PathState path;
  path.throughput = 0;
  Sampler sampler;
  for (uint steps = 0, own = item;;) {
    if (!(path.throughput.x > 0)) {
      // On a CPU each has a fixed share, or the first group would take them all. Mesa ends loops at 65,535 iterations.
      const uint next = beam.first + (LOCKSTEP ? atomic_inc(started) : own);
      own += item_count;
      if (next >= beam.end) {
        if (next == beam.end + item_count - 1) atomic_xchg(started, 0);
        break;
      }
      const PathState start = {{beam.origin.xyz, beam.direction.xyz}, (float3)(1), beam.volumes, 0, NO_INDEX};
      path = start;
      sampler = make_sampler(next, pcg_hash(next), beam.seed);
      steps = 0;
    }
    const PathSegment segment = walk_medium(&scene, &path, &sampler, &grid, voxels, &pending, &steps);
    if (escapes(segment) || steps > MAX_PHOTON_STEPS) {
      const ulong weight = (ulong)(max(path.throughput.x, 0.0f) * TALLY_UNITS);
      const bool forward = dot3(path.ray.direction, beam.direction.xyz) >= 0;
      sums.forward += escapes(segment) && forward ? weight : 0;
      sums.back += escapes(segment) && !forward ? weight : 0;
      sums.unfinished += escapes(segment) ? 0 : weight;
      path.throughput = 0;
    } else if (!segment.scatters) {
      scatter_at_surface(&scene, &path, segment.hit, &sampler);
    }
  }
  if (WRITE_FLUENCE) flush_track(&pending, voxels);
  tallies[item] = sums;
}
