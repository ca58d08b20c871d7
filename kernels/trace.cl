// Adds one sample to every pixel. The host defines PATH_MODE as 0 or 1.
#include "tiles.cl"
#include "world.cl"
#if PATH_MODE
#include "path.cl"
#else
#include "preview.cl"
#endif

// Where in its pixel a sample falls: the R2 sequence, which covers a square evenly at any length. A preview starts it
// at the center; a path starts it somewhere else in each pixel, so that the mean is the pixel's true mean.
INLINE float2 pixel_offset(const Pass* pass, uint pixel_index) {
  const uint shift = scramble(pixel_index + scramble(pass->seed));
  const uint2 start = PATH_MODE ? (uint2)(shift, scramble(shift)) : (uint2)(1u << 31);
  const uint2 point = start + pass->sample * (uint2)(3242174889u, 2447445414u);
  return (float2)(to_unit_interval(point.x), to_unit_interval(point.y));
}

INLINE Ray camera_ray(const Pass* pass, float2 place) {
  const Ray ray = {pass->eye.xyz, unit((pass->corner + place.x * pass->right + place.y * pass->down).xyz)};
  return ray;
}

kernel void trace(GEOMETRY_PARAMETERS, const global Material* restrict materials, const global Light* restrict lights,
                  const global Environment* restrict environments, const global half* restrict texels, Pass pass,
                  global float4* restrict sums, const global uint2* restrict tile_order,
                  global Tally* restrict tallies) {
  const uint padded_width = tiles_across(pass.width) * TILE_SIDE;
  const uint2 place = own_pixel(padded_width) + (uint2)(0, pass.first_row);
  if (place.x >= padded_width || place.y >= pass.end_row) return;
  const uint2 pixel = reordered(place, pass.width, tile_order);
  if (pixel.x >= pass.width || pixel.y >= pass.height) return;
  const uint index = pixel.y * pass.width + pixel.x;

  World world = {{GEOMETRY_ARGUMENTS}, materials, lights, pass.light_count, environments + pass.environment, texels, 0};
  Random random = random_for(index, pass.sample, pass.seed);
  const Ray ray = camera_ray(&pass, convert_float2(pixel) + pixel_offset(&pass, index));
  const float3 radiance = radiance_along(&world, ray, pass.bounces, &random);

  // One NaN would stay in the sum for good.
  const float4 sample = (float4)(isfinite(radiance.x + radiance.y + radiance.z) ? radiance : 0, 1);
  sums[index] = pass.sample == 0 ? sample : sums[index] + sample;
  global Tally* tally = tallies + tile_of(pixel, pass.width);
  atomic_add(&tally->rays, world.rays_cast);
  atomic_max(&tally->most, world.rays_cast);
}
