// Between raster coordinates, in pixels from the top left corner, and world space.
#include "util/sampler.cl"

// The offset from the eye of a raster position, at a depth along the camera's axis.
INLINE float3 unproject(const Camera* camera, float2 raster, float depth) {
  const float3 aside = (camera->corner - camera->forward + raster.x * camera->right + raster.y * camera->down).xyz;
  return depth * camera->forward.xyz + (camera->ortho_distance > 0 ? camera->ortho_distance : depth) * aside;
}

// The inverse. A point behind the camera lands outside any picture.
INLINE float2 project_to_pixel(const Camera* camera, float3 offset) {
  const float3 right = camera->right.xyz, down = camera->down.xyz;
  const float depth = dot3(offset, camera->forward.xyz);
  const float3 aside =
      offset * fast_rcp(camera->ortho_distance > 0 ? camera->ortho_distance : depth) - camera->corner.xyz;
  return depth > 0 ? (float2)(dot3(aside, right), dot3(aside, down)) * fast_rcp(dot3(right, right)) : -FLT_MAX;
}

// How wide a pixel is at some depth.
INLINE float footprint_at(const Camera* camera, float depth) {
  return (camera->ortho_distance > 0 ? camera->ortho_distance : depth) * fast_length(camera->right.xyz);
}

// The ray cone of a pixel: its width at the eye, and its growth per unit of length. Later samples have narrower cones,
// since together they filter the pixel anyway.
INLINE float2 pixel_cone(const Camera* camera, uint sample) {
  const float width = footprint_at(camera, 0);
  return (float2)(width, footprint_at(camera, 1) - width) * fast_rsqrt(sample + 1.0f);
}

// `lens` is a point of the unit disc.
INLINE Ray camera_ray(const Camera* camera, float2 raster, float2 lens) {
  const bool is_ortho = camera->ortho_distance > 0;
  const float3 shift = camera->lens_radius * (lens.x * camera->right + lens.y * camera->down).xyz;
  const float3 through = is_ortho ? camera->forward.xyz : unproject(camera, raster, 1);
  const Ray ray = {camera->eye.xyz + unproject(camera, raster, 0) + shift,
                   normalized(through - shift * fast_rcp(camera->focus_distance))};
  return ray;
}
