// A counting sort of rays by origin and direction, so that neighboring work-items visit the same nodes.
#include "util/ray.cl"

// The low ten bits, each followed by two zeros.
INLINE uint3 spread_bits(uint3 bits) {
  bits = (bits | bits << 16) & 0x030000FFu;
  bits = (bits | bits << 8) & 0x0300F00Fu;
  bits = (bits | bits << 4) & 0x030C30C3u;
  return (bits | bits << 2) & 0x09249249u;
}

INLINE uint morton_code(float3 position, uint bits) {
  const uint3 spread = spread_bits(convert_uint3(clamp(position, 0.0f, 0.999f) * (1 << bits)));
  return spread.x << 2 | spread.y << 1 | spread.z;
}

INLINE uint bucket_of(const RayGrid* grid, Ray ray) {
  const float3 position = (point_at(ray, grid->lead) - grid->low.xyz) * grid->low.w;
  return morton_code(position, grid->bits) << 3 | (ray.direction.x < 0) << 2 | (ray.direction.y < 0) << 1 |
         (ray.direction.z < 0);
}

kernel void clear_buckets(global uint* buckets, uint count) {
  if (get_global_id(0) < count) buckets[get_global_id(0)] = 0;
}

// A ray's slot is its bucket, and its place in that.
kernel void count_rays(const global float4* restrict rays, uint count, RayGrid grid, global uint* restrict buckets,
                       global uint2* restrict slots) {
  const size_t i = get_global_id(0);
  if (i >= count) return;
  const Ray ray = {rays[2 * i].xyz, rays[2 * i + 1].xyz};
  const uint bucket = bucket_of(&grid, ray);
  slots[i] = (uint2)(bucket, atomic_inc(buckets + bucket));
}

// Replaces each bucket's count by its start. The counter after the last bucket deals out room to runs of buckets. Their
// order does not matter, so no prefix sum is needed.
kernel void allocate_buckets(global uint* buckets, uint count) {
  const uint first = get_global_id(0) * BUCKETS_PER_RUN;
  if (first >= count) return;
  uint sum = 0;
  for (uint i = first; i < first + BUCKETS_PER_RUN; ++i) sum += buckets[i];
  if (sum == 0) return;
  for (uint i = first, start = atomic_add(buckets + count, sum); i < first + BUCKETS_PER_RUN; ++i) {
    const uint size = buckets[i];
    buckets[i] = start;
    start += size;
  }
}

kernel void place_rays(const global uint2* restrict slots, uint count, const global uint* restrict buckets,
                       global uint* restrict order) {
  const uint i = get_global_id(0);
  if (i < count) order[buckets[slots[i].x] + slots[i].y] = i;
}
