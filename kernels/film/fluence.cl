// The track-length estimator of fluence: a voxel's sum of weight times length, over its volume.
#include "geometry/bvh.cl"

// A work-item's sum in the voxel that it is in. Most segments begin where the last one ended, so this saves atomics.
typedef struct {
  uint voxel, amount;
} PendingTrack;

// OpenCL 1.2 has atomics for 32-bit integers only. Whole numbers also sum to the same in any order. After a loop with
// any of OpenCL's atomics, NVIDIA's compiler lets a warp stay split, which halves the speed; a reduction avoids that.
INLINE void flush_track(PendingTrack* pending, global uint2* voxels) {
  global uint* words = (global uint*)(voxels + pending->voxel);
#if INLINE_PTX
  if (pending->amount > 0) __asm__ volatile("red.global.add.u64 [%0], %1;" ::"l"(words), "l"((ulong)pending->amount));
#else
  if (pending->amount > 0 && atomic_add(words, pending->amount) > UINT_MAX - pending->amount) atomic_inc(words + 1);
#endif
  pending->amount = 0;
}

INLINE void add_to_voxel(PendingTrack* pending, global uint2* voxels, uint voxel, uint amount) {
  if (voxel != pending->voxel || amount > UINT_MAX - pending->amount) flush_track(pending, voxels);
  pending->voxel = voxel;
  pending->amount += amount;
}

// The mean of exp(-x) from 0 to `depth`.
INLINE float mean_decay(float depth) {
  return depth < 0.01f ? 1 - 0.5f * depth : fast_div(1 - approx_exp(-depth), depth);
}

// 3D DDA through the voxels along the ray, up to `length` (Amanatides and Woo 1987).
INLINE void add_track(const VoxelGrid* grid, global uint2* voxels, PendingTrack* pending, Ray ray, float length,
                      float weight, float absorption) {
  const int3 counts = convert_int3(grid->counts.xyz);
  const Ray own = {approx_divide(ray.origin - grid->low.xyz, grid->voxel.xyz),
                   approx_divide(ray.direction, grid->voxel.xyz)};
  const SlabRay slabs = slab_ray(own);
  const float2 range = intersect_box(&slabs, 0, convert_float3(counts), 0, length);
  if (!(range.x < range.y)) return;

  const float3 inverse = slabs.forward + slabs.backward;
  const int3 ahead = select((int3)(0), (int3)(1), inverse > 0);
  int3 at = clamp(convert_int3(floor(point_at(own, range.x))), (int3)(0), counts - 1);
  float units = weight * grid->low.w * approx_exp(-absorption * range.x);
  for (float t = range.x; t < range.y && all(at >= 0) && all(at < counts);) {
    const float3 exits =
        select((convert_float3(at + ahead) - own.origin) * inverse, (float3)(FLT_MAX), own.direction == 0);
    const float exit = min3(exits), inside = max(min(exit, range.y) - t, 0.0f);
    const float track = units * inside * mean_decay(absorption * inside);
    add_to_voxel(pending, voxels, (at.x * counts.y + at.y) * counts.z + at.z, convert_uint(track + 0.5f));
    units = max(units - absorption * track, 0.0f);
    at += select(2 * ahead - 1, (int3)(0), exits > exit);
    t = max(t, exit);
  }
}
