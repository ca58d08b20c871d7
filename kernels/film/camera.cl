// From places in the picture, in pixels from its top left corner, to the world and back.
#include "util/sampler.cl"

// From the eye to what a place shows at some depth along the camera's axis.
INLINE float3 offset_at(const Camera* camera, float2 place, float depth) {
  const float3 aside = (camera->corner - camera->forward + place.x * camera->right + place.y * camera->down).xyz;
  return depth * camera->forward.xyz + (camera->flat_distance > 0 ? camera->flat_distance : depth) * aside;
}

// The reverse. Behind the camera it is outside any picture.
INLINE float2 place_of(const Camera* camera, float3 offset) {
  const float3 right = camera->right.xyz, down = camera->down.xyz;
  const float depth = dot3(offset, camera->forward.xyz);
  const float3 aside =
      offset * reciprocal(camera->flat_distance > 0 ? camera->flat_distance : depth) - camera->corner.xyz;
  return depth > 0 ? (float2)(dot3(aside, right), dot3(aside, down)) * reciprocal(dot3(right, right)) : -FLT_MAX;
}

// How wide a pixel is at some depth.
INLINE float footprint_at(const Camera* camera, float depth) {
  return (camera->flat_distance > 0 ? camera->flat_distance : depth) * fast_length(camera->right.xyz);
}

// `lens` is a point of the unit disc.
INLINE Ray camera_ray(const Camera* camera, float2 place, float2 lens) {
  const bool is_flat = camera->flat_distance > 0;
  const float3 shift = camera->lens_radius * (lens.x * camera->right + lens.y * camera->down).xyz;
  const float3 through = is_flat ? camera->forward.xyz : offset_at(camera, place, 1);
  const Ray ray = {camera->eye.xyz + offset_at(camera, place, 0) + shift,
                   unit(through - shift * reciprocal(camera->focus_distance))};
  return ray;
}
