// The program that traces a frame by wavefront path tracing (Laine, Karras and Aila 2013), with the stages of
// integrator/path.cl. The scene must not have HAS_TRANSPARENT_SHADOWS.
//
// A wave is all the paths of a batch of tiles that have made the same number of bounces. `trace` finds their hits, and
// `shade` queues the paths that go on, and their shadow rays, for the next wave. So no lane waits with a path that has
// ended. After some waves too few are left to fill the device, and `finish_paths` follows those to their ends.
//
// Each path gathers its radiance in `totals`, with its count of rays in w, until `add_samples` adds that to the film.
// Within one launch only one work-item adds to a total, so the picture does not depend on the order of the queues.
#include "geometry/transform.cl"
#include "integrator/queues.cl"

// The batch has `batch_size` paths, for the tiles from `first_tile` of their order on. The queues are those of the wave
// at `depth`.
#define WAVE_PARAMETERS                                                                                          \
  SCENE_PARAMETERS, TraceParams pass, const global uint2 *restrict tile_order, uint first_tile, uint batch_size, \
      uint depth, global uint *restrict counts, global float4 *restrict totals

#ifndef ADVANCES_PER_REFILL
#define ADVANCES_PER_REFILL 4
#endif

// 32 consecutive paths are a block of 8x4 pixels.
INLINE uint2 pixel_of_path(const global uint2* tiles, uint number) {
  const uint block = number / 32 % (TILE_SIDE * TILE_SIDE / 32), blocks_across = TILE_SIDE / 8;
  return tiles[number / (TILE_SIDE * TILE_SIDE)] * TILE_SIDE +
         (uint2)(block % blocks_across * 8 + number % 8, block / blocks_across * 4 + number / 8 % 4);
}

INLINE global uint* counter(global uint* counts, uint depth, uint which) {
  return counts + depth * COUNTS_PER_WAVE + which;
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
      ref = begin_traversal(&scene.geometry, cast.ray, &state, &stack);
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
}

// Shades the wave's hits, and fills the queues of the next one. `deferred` is for `trace_guides`.
SCALAR_KERNEL void shade(WAVE_PARAMETERS, const global QueuedRay* restrict rays,
                         const global QueuedPath* restrict paths, const global QueuedHit* restrict hits,
                         global QueuedRay* restrict next_rays, global QueuedPath* restrict next_paths,
                         global QueuedRay* restrict shadow_rays, global QueuedShadow* restrict shadows,
                         global Guides* restrict guides, global uchar* restrict deferred) {
  const uint item = get_global_id(0);
  if (item >= (depth == 0 ? batch_size : *counter(counts, depth, COUNT_OF_PATHS)) || is_spare_lane()) return;
  const SceneData scene = SCENE_DATA(pass.environment);
  CameraPath path;
  PathTag tag;
  uint index = 0;
  if (depth == 0) {
    const uint2 pixel = pixel_of_path(tile_order + first_tile, item);
    if (!is_in_picture(&pass, pixel)) return;
    index = pixel_index(&pass, pixel);
    // Only for the sampler: this kernel may round the ray otherwise than the one that traced it.
    sample_camera(&pass, pixel, &tag.sampler);
    path = start_path(&scene, &pass, load_ray(rays[item]));
    tag.number = item;
    tag.rays_cast = 0;
  } else {
    load_path(&pass, depth, rays[item], paths[item], &path, &tag);
  }

  GuideWriter guide_writer = {guides + index, WRITE_GUIDES && depth == 0, pass.sample == 0};
  ShadowRay shadow = no_shadow();
  EmitterSample emitter_sample;
  const PathEvent event = shade_hit(&scene, &pass, &path, no_free_flight(), load_hit(hits[item]), &guide_writer,
                                    &tag.sampler, &shadow, &emitter_sample);
  if (event == PATH_ENDED) finish_path(&scene, &pass, &path, &guide_writer);
  if (WRITE_GUIDES && depth == 0) deferred[index] = guide_writer.is_deferred;

  tag.rays_cast += shadow.distance > 0 ? 2 : 1;
  const bool goes_on = event != PATH_ENDED && max3(path.walk.throughput) > 0;
  if (goes_on) {
    const uint slot = atomic_inc(counter(counts, depth + 1, COUNT_OF_PATHS));
    store_path(&path, &tag, next_rays + slot, next_paths + slot);
  }
  if (shadow.distance > 0) {
    const uint slot = atomic_inc(counter(counts, depth + 1, COUNT_OF_SHADOWS));
    store_shadow(&shadow, &emitter_sample, tag.number, shadow_rays + slot, shadows + slot);
  }
  if (depth == 0) {
    totals[item] = (float4)(path.radiance, goes_on ? 0 : tag.rays_cast);
  } else if (!goes_on || max3(path.radiance) > 0) {
    add_to_total(totals + tag.number, path.radiance, goes_on ? 0 : tag.rays_cast);
  }
}

SCALAR_KERNEL void finish_paths(WAVE_PARAMETERS, const global QueuedRay* restrict rays,
                                const global QueuedPath* restrict paths) {
  const uint item = get_global_id(0);
  if (item >= *counter(counts, depth, COUNT_OF_PATHS) || is_spare_lane()) return;
  SceneData scene = SCENE_DATA(pass.environment);
  CameraPath path;
  PathTag tag;
  load_path(&pass, depth, rays[item], paths[item], &path, &tag);
  GuideWriter no_guides = {0, false};
  follow_path(&scene, &pass, &path, &no_guides, &tag.sampler);
  add_to_total(totals + tag.number, path.radiance, tag.rays_cast + scene.rays_cast);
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
