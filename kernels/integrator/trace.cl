// Adds one sample to every pixel. The host defines PATH_MODE and KEEPS_GUIDES as 0 or 1.
//
// A file is included only where it is first named, so all that the two modes share is named before the choice.
#include "film/aov.cl"
#include "film/camera.cl"
#include "film/tiles.cl"
#include "lights/envmap.cl"
#include "lights/light.cl"
#include "lights/shadow.cl"
#if PATH_MODE
#include "integrator/path.cl"
#else
#include "integrator/preview.cl"
#endif

// A preview has no lens, and its samples start at the pixel's center and follow the R2 sequence.
INLINE Ray sample_camera(const Pass* pass, uint2 pixel, Random* random) {
  const uint2 r2 = (1u << 31) + pass->sample * (uint2)(3242174889u, 2447445414u);
  const float2 offset =
      PATH_MODE ? next_pair(random, true, pass->in_pixel) : (float2)(to_unit_interval(r2.x), to_unit_interval(r2.y));
  const float2 lens = PATH_MODE && pass->camera.lens_radius > 0 ? in_disc(uniform2(random)) : 0;
  return camera_ray(&pass->camera, convert_float2(pixel) + offset, lens);
}

// `sums` gets the radiance, and in w the square of its luminance.
kernel void trace(WORLD_PARAMETERS, Pass pass, global float4* restrict sums, global Guides* restrict guides,
                  const global uint2* restrict tile_order, global Tally* restrict tallies) {
  const uint padded_width = tiles_across(pass.width) * TILE_SIDE;
  const uint2 place = own_pixel(padded_width) + (uint2)(0, pass.first_row);
  if (place.x >= padded_width || place.y >= pass.end_row) return;
  const uint2 pixel = reordered(place, pass.width, tile_order);
  if (pixel.x >= pass.width || pixel.y >= pass.height) return;
  const uint index = pixel.y * pass.width + pixel.x;

  World world = WORLD_UNDER(pass.environment);
  Random random = random_for(index, pass.mirrored_sample, pass.seed);
  Notebook notebook = {guides + index, KEEPS_GUIDES, pass.sample == 0};
  Work work = {0};
  if (COUNTS_WORK) world.geometry.work = &work;
  float3 radiance = radiance_along(&world, &pass, sample_camera(&pass, pixel, &random), &notebook, &random);
  if (COUNTS_WORK) radiance = (float3)(work.steps, work.triangles, work.surfaces);

  // One NaN would stay in the sum for good.
  const float4 sample =
      isfinite(radiance.x + radiance.y + radiance.z) ? (float4)(radiance, square(min(luminance(radiance), 1e15f))) : 0;
  sums[index] = pass.sample == 0 ? sample : sums[index] + sample;
  global Tally* tally = tallies + tile_of(pixel, pass.width);
  atomic_add(&tally->rays, world.rays_cast);
  atomic_max(&tally->most, world.rays_cast);
}
