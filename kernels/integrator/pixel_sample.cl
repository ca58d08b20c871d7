// The two ends of a pixel's sample, whatever kernel follows its path: the camera ray, and the sum that it is added to.
// The host defines PATH_MODE and WRITE_GUIDES as 0 or 1.
#include "film/aov.cl"
#include "film/camera.cl"
#include "film/tiles.cl"

INLINE uint pixel_index(const TraceParams* pass, uint2 pixel) { return pixel.y * pass->width + pixel.x; }

INLINE bool is_in_picture(const TraceParams* pass, uint2 pixel) {
  return pixel.x < pass->width && pixel.y < pass->height;
}

// For a launch with one work-item a pixel. The pixel is outside the picture if the work-item has none.
INLINE uint2 launched_pixel(const TraceParams* pass, const global uint2* tile_order) {
  const uint padded_width = tiles_across(pass->width) * TILE_SIDE;
  const uint2 raster = work_item_pixel(padded_width) + (uint2)(0, pass->first_row);
  if (raster.x >= padded_width || raster.y >= pass->end_row || is_spare_lane()) return NO_INDEX;
  return reordered(raster, pass->width, tile_order);
}

// Starts the pixel's sampler. A preview has no lens, and its samples start at the pixel's center and follow the R2
// sequence.
INLINE Ray sample_camera(const TraceParams* pass, uint2 pixel, Sampler* sampler) {
  *sampler = make_sampler(pixel_index(pass, pixel), pass->reversed_sample, pass->seed);
  const uint2 r2 = (1u << 31) + pass->sample * (uint2)(3242174889u, 2447445414u);
  const float2 offset = PATH_MODE ? sample_2d(sampler, true, pass->sobol_pixel)
                                  : (float2)(to_unit_interval(r2.x), to_unit_interval(r2.y));
  const float2 lens = PATH_MODE && pass->camera.lens_radius > 0 ? sample_disk(next_2d(sampler)) : 0;
  return camera_ray(&pass->camera, convert_float2(pixel) + offset, lens);
}

INLINE PathState camera_walk(const SceneData* scene, const TraceParams* pass, Ray ray) {
  const float3 throughput = square(current_ior(scene, pass->volumes));
  const PathState walk = {ray, throughput, pass->volumes, 0, NO_INDEX, pixel_cone(&pass->camera, pass->sample)};
  return walk;
}

// The radiance, and in w its squared length. One NaN would stay in the sum for good.
INLINE float4 moments_of(float3 radiance) {
  return isfinite(radiance.x + radiance.y + radiance.z) ? (float4)(radiance, min(length_squared(radiance), 1e30f)) : 0;
}

INLINE void add_sample(const TraceParams* pass, global float4* sum, float4 sample) {
  *sum = pass->sample == 0 ? sample : *sum + sample;
}

#if WRITE_GUIDES
// Writes the guides of the pixels whose sample met a smooth surface first. Within the kernel that follows paths, this
// takes twice as long.
SCALAR_KERNEL void trace_guides(SCENE_PARAMETERS, TraceParams pass, global Guides* restrict guides,
                                const global uchar* restrict deferred, const global uint2* restrict tile_order,
                                global TileStats* restrict tile_stats) {
  const uint2 pixel = launched_pixel(&pass, tile_order);
  if (!is_in_picture(&pass, pixel) || !deferred[pixel_index(&pass, pixel)]) return;
  SceneData scene = SCENE_DATA(pass.environment);
  TraversalCounts unused_counts = {.ref = REF_END};
  if (COUNT_TRAVERSAL) scene.geometry.counts = &unused_counts;
  Sampler sampler;
  const Ray ray = sample_camera(&pass, pixel, &sampler);
  GuideWriter guide_writer = {guides + pixel_index(&pass, pixel), true, pass.sample == 0};
  write_guides_beyond(&scene, &pass, ray, pixel_cone(&pass.camera, pass.sample), &guide_writer);
  count_rays(tile_stats + tile_of(pixel, pass.width), scene.rays_cast);
}
#endif
