// Which pixel a work-item serves, whatever the shape of the launch.
#include "util/ray.cl"

// Launches are padded to whole work-groups, so the pixel may lie outside the picture.
INLINE uint2 work_item_pixel(uint width) {
  const uint x = get_global_id(0);
  return get_work_dim() == 1 ? (uint2)(x % width, x / width) : (uint2)(x, (uint)get_global_id(1));
}
