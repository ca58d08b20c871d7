// The program that traces a frame by wavefront path tracing (Laine, Karras and Aila 2013), with the stages of
// integrator/path.cl. The scene must not have HAS_TRANSPARENT_SHADOWS.
//
// A wave is all the paths of a batch of tiles that have made the same number of bounces. `trace` finds their hits, and
// `shade` queues the paths that go on, and their shadow rays, for the next wave. So no lane waits with a path that has
// ended. After some waves too few are left to fill the device, and `finish_paths` follows those to their ends.
//
// Each path gathers its radiance in `totals`, with its count of rays in w, until `add_samples` adds that to the film.
// Within one launch only one work-item adds to a total, so the picture does not depend on the order of the queues.
#define TRIANGLES_PER_TURN 2
#include "geometry/transform.cl"
#include "integrator/queues.cl"

// The batch has `batch_size` paths, for the tiles from `first_tile` of their order on. The queues are those of the wave
// at `depth`.
#define WAVE_PARAMETERS                                                                                          \
  SCENE_PARAMETERS, TraceParams pass, const global uint2 *restrict tile_order, uint first_tile, uint batch_size, \
      uint depth, global uint *restrict counts, global float4 *restrict totals, global TraversalSample *restrict work

// On AMD's Vega, `shade` would miss a second wave a SIMD by a few registers.
#ifdef __AMDGCN__
#define AT_LEAST_TWO_WAVES __attribute__((amdgpu_waves_per_eu(2)))
#else
#define AT_LEAST_TWO_WAVES
#endif

enum { ADVANCES_PER_REFILL = 4 };

// 32 consecutive paths are a block of 8x4 pixels.
INLINE uint2 pixel_of_path(const global uint2* tiles, uint number) {
  const uint block = number / 32 % (TILE_SIDE * TILE_SIDE / 32), blocks_across = TILE_SIDE / 8;
  return tiles[number / (TILE_SIDE * TILE_SIDE)] * TILE_SIDE +
         (uint2)(block % blocks_across * 8 + number % 8, block / blocks_across * 4 + number / 8 % 4);
}

INLINE global uint* counter(global uint* counts, uint depth, uint which) {
  return counts + depth * COUNTS_PER_WAVE + which;
}

INLINE global TraversalSample* work_of_item(const TraceParams* pass, global TraversalSample* work) {
  return work + get_global_id(0) % (pass->width * pass->height);
}

INLINE void add_to_total(global float4* total, float3 radiance, uint rays) { *total += (float4)(radiance, rays); }

INLINE void add_direct_light(const SceneData* scene, const global QueuedRay* ray, const global QueuedShadow* rest,
                             Hit hit, global float4* totals) {
  if (is_hit(hit) && !HAS_EMITTERS) return;
  ShadowRay shadow;
  EmitterSample emitter_sample;
  const uint number = load_shadow(*ray, *rest, &shadow, &emitter_sample);
  add_to_total(totals + number, shadow_ray_radiance(scene, &shadow, emitter_sample, hit), 0);
}

// Traces the wave's rays, unless `only_shadows`, and then the shadow rays of the wave before. A work-item whose ray has
// ended takes the next one (Aila and Laine 2009). Camera rays are made here, and have a work-item each, since they
// are faster in step with their neighbors.
SCALAR_KERNEL void trace(WAVE_PARAMETERS, uint only_shadows, global QueuedRay* restrict rays,
                         global QueuedHit* restrict hits, const global QueuedRay* restrict shadow_rays,
                         const global QueuedShadow* restrict shadows) {
  if (is_spare_lane()) return;
  const uint path_count = depth == 0 ? batch_size : only_shadows ? 0 : *counter(counts, depth, COUNT_OF_PATHS);
  const uint count = path_count + (depth == 0 ? 0 : *counter(counts, depth, COUNT_OF_SHADOWS));
  uint item = get_global_id(0);
  if (depth == 0 && item < count) {
    // The first launch of a batch also empties its queues.
    if (item <= MAX_WAVES) {
      *counter(counts, item, COUNT_OF_PATHS) = *counter(counts, item, COUNT_OF_SHADOWS) = 0;
      *counter(counts, item, COUNT_OF_TAKEN) = 0;
    }
    Sampler sampler;
    rays[item] = queued_ray(sample_camera(&pass, pixel_of_path(tile_order + first_tile, item), &sampler), 0, 0);
  }

  SceneData scene = SCENE_DATA(pass.environment);
  TraversalCounts done = {.ref = REF_END};
  if (COUNT_TRAVERSAL) scene.geometry.counts = &done;
  scene.geometry.culls_back_faces = depth == 0;
  StackEntry entries[STACK_ENTRIES];
  Stack stack = {entries, 0};
  TraversalState state;
  ShadowRay cast;
  Query query;
  Hit hit;
  for (NodeRef ref = REF_END; item < count;) {
    const bool is_shadow = item >= path_count;
    if (ref == REF_END) {
      load_shadow_ray(is_shadow ? shadow_rays[item - path_count] : queued_ray(load_ray(rays[item]), FLT_MAX, NO_INDEX),
                      &cast);
      query = is_shadow ? shadow_query(&cast) : path_query(&pass, depth);
      hit = no_hit(cast.distance);
      ref = begin_traversal(&scene.geometry, cast.ray, 0, query, cast.skipped, &state, &stack, &hit);
    }
#pragma unroll 1
    for (int i = 0; i < ADVANCES_PER_REFILL && ref != REF_END; ++i)
      ref = advance_traversal(&scene.geometry, ref, cast.ray, 0, query, cast.skipped, &state, &stack, &hit);
    if (ref != REF_END) continue;

    finish_traversal(&scene.geometry, cast.ray, 0, query, cast.skipped, entries, &hit);
    if (is_shadow) {
      add_direct_light(&scene, shadow_rays + (item - path_count), shadows + (item - path_count), hit, totals);
    } else {
      store_hit(hit, hits + item);
    }
    item =
        get_global_size(0) >= count ? count : get_global_size(0) + atomic_inc(counter(counts, depth, COUNT_OF_TAKEN));
  }
  add_counts(&done, work_of_item(&pass, work));
}

// Whether the ray is sure to hit nothing. From a floor, most rays go straight to the sky.
INLINE bool leaves_scene(const Geometry* geometry, const TraceParams* pass, Ray ray) {
  if (!HAS_FLOOR) return false;
  const SlabRay slabs = slab_ray(ray);
  const float2 within = intersect_box(&slabs, pass->low.xyz, pass->high.xyz, 0, FLT_MAX);
  return within.x > within.y && classify_plane(geometry->floor.plane, ray, 0).t_next == INFINITY;
}

// Returns whether the path goes on. A ray that leaves the scene needs no place in a queue, and ends here.
INLINE bool shade_path(const SceneData* scene, const TraceParams* pass, Hit hit, GuideWriter* guide_writer,
                       CameraPath* path, PathTag* tag, ShadowRay* shadow, EmitterSample* emitter_sample) {
  const PathEvent event =
      shade_hit(scene, pass, path, no_free_flight(), hit, guide_writer, &tag->sampler, shadow, emitter_sample);
  tag->rays_cast += shadow->distance > 0 ? 2 : 1;
  if (shadow->distance > 0 && leaves_scene(&scene->geometry, pass, shadow->ray))
    path->radiance += shadow_ray_radiance(scene, shadow, *emitter_sample, no_hit(shadow->distance));
  if (event != PATH_ENDED && max3(path->walk.throughput) > 0) {
    if (!leaves_scene(&scene->geometry, pass, path->walk.ray)) return true;
    advance_path(scene, &path->walk, no_free_flight(), no_hit(FLT_MAX));
    ++tag->rays_cast;
  }
  finish_path(scene, pass, path, guide_writer);
  return false;
}

// Returns a slot in the next wave's queue of paths and in that of shadow rays, for a work-item that wants it. The whole
// work-group calls this and takes its slots at once, so that rays of neighboring pixels stay together.
INLINE uint2 reserve_slots(global uint* counts, uint depth, bool wants_path, bool wants_shadow, local uint* shared) {
  const uint2 within = (uint2)(wants_path ? atomic_inc(shared) : 0, wants_shadow ? atomic_inc(shared + 1) : 0);
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = get_local_id(0); i < 2; i += get_local_size(0))
    shared[i] = atomic_add(counter(counts, depth + 1, i == 0 ? COUNT_OF_PATHS : COUNT_OF_SHADOWS), shared[i]);
  barrier(CLK_LOCAL_MEM_FENCE);
  return within + (uint2)(shared[0], shared[1]);
}

// Shades the wave's hits, and fills the queues of the next one. `deferred` is for `trace_guides`.
AT_LEAST_TWO_WAVES SCALAR_KERNEL void shade(WAVE_PARAMETERS, const global QueuedRay* restrict rays,
                                            const global QueuedPath* restrict paths,
                                            const global QueuedHit* restrict hits, global QueuedRay* restrict next_rays,
                                            global QueuedPath* restrict next_paths,
                                            global QueuedRay* restrict shadow_rays,
                                            global QueuedShadow* restrict shadows, global Guides* restrict guides,
                                            global uchar* restrict deferred) {
  local uint wanted[2];
  const uint item = get_global_id(0), count = depth == 0 ? batch_size : *counter(counts, depth, COUNT_OF_PATHS);
  if (item - get_local_id(0) >= count) return;
  if (get_local_id(0) == 0) wanted[0] = wanted[1] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  SceneData scene = SCENE_DATA(pass.environment);
  TraversalCounts done = {.ref = REF_END};
  if (COUNT_TRAVERSAL) scene.geometry.counts = &done;
  CameraPath path;
  PathTag tag;
  ShadowRay shadow = no_shadow();
  EmitterSample emitter_sample;
  bool goes_on = false;
  const uint2 pixel = depth == 0 && item < count ? pixel_of_path(tile_order + first_tile, item) : 0;
  if (item < count && is_in_picture(&pass, pixel) && !is_spare_lane()) {
    const Hit hit = load_hit(hits[item]);
    const QueuedRay ray = rays[item];
    if (depth == 0) {
      // Only for the sampler: this kernel may round the ray otherwise than the one that traced it.
      sample_camera(&pass, pixel, &tag.sampler);
      path = start_path(&scene, &pass, load_ray(ray));
      tag.number = item;
      tag.rays_cast = 0;
    } else {
      load_path(&pass, depth, ray, paths[item], &path, &tag);
    }
    GuideWriter guide_writer = {guides + pixel_index(&pass, pixel), WRITE_GUIDES && depth == 0, pass.sample == 0};
    goes_on = shade_path(&scene, &pass, hit, &guide_writer, &path, &tag, &shadow, &emitter_sample);
    if (WRITE_GUIDES && depth == 0) deferred[pixel_index(&pass, pixel)] = guide_writer.is_deferred;
    if (depth == 0) {
      totals[item] = (float4)(path.radiance, goes_on ? 0 : tag.rays_cast);
    } else if (!goes_on || max3(path.radiance) > 0) {
      add_to_total(totals + tag.number, path.radiance, goes_on ? 0 : tag.rays_cast);
    }
    add_counts(&done, work_of_item(&pass, work));
  }

  const uint2 slots = reserve_slots(counts, depth, goes_on, shadow.distance > 0, wanted);
  if (goes_on) store_path(&path, &tag, next_rays + slots.x, next_paths + slots.x);
  if (shadow.distance > 0) store_shadow(&shadow, &emitter_sample, tag.number, shadow_rays + slots.y, shadows + slots.y);
}

SCALAR_KERNEL void finish_paths(WAVE_PARAMETERS, const global QueuedRay* restrict rays,
                                const global QueuedPath* restrict paths) {
  const uint item = get_global_id(0);
  if (item >= *counter(counts, depth, COUNT_OF_PATHS) || is_spare_lane()) return;
  SceneData scene = SCENE_DATA(pass.environment);
  TraversalCounts done = {.ref = REF_END};
  if (COUNT_TRAVERSAL) scene.geometry.counts = &done;
  CameraPath path;
  PathTag tag;
  load_path(&pass, depth, rays[item], paths[item], &path, &tag);
  GuideWriter no_guides = {0, false};
  follow_path(&scene, &pass, &path, &no_guides, &tag.sampler);
  add_to_total(totals + tag.number, path.radiance, tag.rays_cast + scene.rays_cast);
  add_counts(&done, work_of_item(&pass, work));
}

// The rays of a work-group count for its first tile. An atomic operation for each pixel would be slow.
kernel void add_samples(TraceParams pass, const global uint2* restrict tile_order, uint first_tile, uint batch_size,
                        const global float4* restrict totals, global float4* restrict sums,
                        global TileStats* restrict tile_stats) {
  local uint rays_cast;
  if (get_local_id(0) == 0) rays_cast = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  const uint item = get_global_id(0);
  const uint2 pixel = pixel_of_path(tile_order + first_tile, min(item, batch_size - 1));
  if (item < batch_size && is_in_picture(&pass, pixel)) {
    add_sample(&pass, sums + pixel_index(&pass, pixel), moments_of(totals[item].xyz));
    atomic_add(&rays_cast, convert_uint(totals[item].w));
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0) atomic_add(&tile_stats[tile_of(pixel, pass.width)].rays, rays_cast);
}
