// Adds one sample to every pixel. The host defines PATH_MODE and WRITE_GUIDES as 0 or 1, and may define TRANSPARENT
// as 1.
//
// A file is included only where it is first named, so all that the two integrators share comes before the #if.
#include "film/aov.cl"
#include "film/camera.cl"
#include "film/matte.cl"
#include "film/tiles.cl"
#include "lights/envmap.cl"
#include "lights/light.cl"
#include "lights/shadow.cl"
#if PATH_MODE
#include "integrator/path.cl"
#else
#include "integrator/preview.cl"
#endif

#ifndef TRANSPARENT
#define TRANSPARENT 0
#endif

// A preview has no lens, and its samples start at the pixel's center and follow the R2 sequence.
INLINE Ray sample_camera(const TraceParams* pass, uint2 pixel, Sampler* sampler) {
  const uint2 r2 = (1u << 31) + pass->sample * (uint2)(3242174889u, 2447445414u);
  const float2 offset = PATH_MODE ? sample_2d(sampler, true, pass->sobol_pixel)
                                  : (float2)(to_unit_interval(r2.x), to_unit_interval(r2.y));
  const float2 lens = PATH_MODE && pass->camera.lens_radius > 0 ? sample_disk(next_2d(sampler)) : 0;
  return camera_ray(&pass->camera, convert_float2(pixel) + offset, lens);
}

// `sums` gets the radiance, and in w its squared length or, for a transparent picture, its alpha.
SCALAR_KERNEL void trace(SCENE_PARAMETERS, TraceParams pass, global float4* restrict sums,
                         global Guides* restrict guides, global TraversalSample* restrict traversal_samples,
                         const global uint2* restrict tile_order, global TileStats* restrict tile_stats) {
  const uint padded_width = tiles_across(pass.width) * TILE_SIDE;
  const uint2 raster = work_item_pixel(padded_width) + (uint2)(0, pass.first_row);
  if (raster.x >= padded_width || raster.y >= pass.end_row || is_spare_lane()) return;
  const uint2 pixel = reordered(raster, pass.width, tile_order);
  if (pixel.x >= pass.width || pixel.y >= pass.height) return;
  const uint index = pixel.y * pass.width + pixel.x;

  SceneData scene = SCENE_DATA(pass.environment);
  Sampler sampler = make_sampler(index, pass.reversed_sample, pass.seed);
  GuideWriter guide_writer = {guides + index, WRITE_GUIDES, pass.sample == 0};
  TraversalCounts counts = {.ref = REF_END, .random = sampler.state};
  if (COUNT_TRAVERSAL) scene.geometry.counts = &counts;
  const Ray ray = sample_camera(&pass, pixel, &sampler);
  float3 radiance = 0;
  float alpha = 1;
  if (TRANSPARENT && sees_backdrop(&scene, &pass, ray, &sampler, &alpha)) {
    alpha *= frame_fade(&pass, pixel);
    write_sky_guides(&guide_writer, 0);
  } else {
    radiance = integrate(&scene, &pass, ray, &guide_writer, &sampler);
  }
  if (WRITE_GUIDES && guide_writer.is_deferred)
    write_guides_beyond(&scene, &pass, ray, pixel_cone(&pass.camera, pass.sample), &guide_writer);
  if (COUNT_TRAVERSAL) {
    radiance = (float3)(counts.sample.steps, counts.sample.triangles, counts.sample.surfaces);
    traversal_samples[index] = counts.sample;
  }

  // One NaN would stay in the sum for good.
  float4 sample =
      isfinite(radiance.x + radiance.y + radiance.z) ? (float4)(radiance, min(length_squared(radiance), 1e30f)) : 0;
  if (TRANSPARENT) sample.w = alpha;
  sums[index] = pass.sample == 0 ? sample : sums[index] + sample;
  global TileStats* stats = tile_stats + tile_of(pixel, pass.width);
  atomic_add(&stats->rays, scene.rays_cast);
  atomic_max(&stats->max_path_rays, scene.rays_cast);
}
