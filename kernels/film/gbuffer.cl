// The piece of surface that a pixel shows, and how much two of them differ.
#include "film/camera.cl"
#include "film/pixel.cl"

// Its offset from the eye, and in w the bits of its normal. Where there is no surface the normal is zero.
typedef float4 Patch;

// A pixel on an edge shows parts of several surfaces, whose normals do not add up to a whole one.
INLINE Patch patch_of(float3 offset, float3 mean_normal) {
  const float whole = dot3(mean_normal, mean_normal);
  const bool is_mixed = whole > 0 && whole < 0.96f;
  return (float4)(offset, as_float(convert_char4_rte((float4)(127 * unit(mean_normal), is_mixed ? 2 : 1))));
}

INLINE bool is_on_edge(Patch patch) { return as_char4(patch.w).w == 2; }

INLINE float3 normal_of(Patch patch) { return convert_float4(as_char4(patch.w)).xyz * (1.0f / 127); }

INLINE bool is_within(const Shot* shot, int2 pixel) {
  return (uint)pixel.x < shot->width && (uint)pixel.y < shot->height;
}

INLINE int2 nearest_within(const Shot* shot, int2 pixel) {
  return clamp(pixel, (int2)(0), (int2)(shot->width - 1, shot->height - 1));
}

INLINE int index_of(const Shot* shot, int2 pixel) { return pixel.y * shot->width + pixel.x; }

#define NORMAL_SIGMA 0.3f  // In radians.
#define PLANE_SIGMA 0.2f   // The angle at which a patch may lie off the other's plane.

// A patch, prepared for comparing others with.
typedef struct {
  float3 offset, normal;
  float blur;  // The square of how far off its samples may lie, since they fall anywhere in the pixel.
} Outlook;

INLINE Outlook outlook_at(const Shot* shot, float3 offset, float3 normal) {
  const float footprint = footprint_at(&shot->camera, dot3(offset, shot->camera.forward.xyz));
  const Outlook outlook = {offset, normal, square(footprint) + FLT_MIN};
  return outlook;
}

INLINE Outlook outlook_from(const Shot* shot, Patch patch) { return outlook_at(shot, patch.xyz, normal_of(patch)); }

// Zero for two patches of one plane. A weight halves for each 1.
INLINE float unlikeness(const Outlook* outlook, Patch other) {
  const float3 bend = normal_of(other) - outlook->normal, step = other.xyz - outlook->offset;
  return dot3(bend, bend) * (1 / square(NORMAL_SIGMA)) +
         quotient(square(dot3(step, outlook->normal)), square(PLANE_SIGMA) * dot3(step, step) + outlook->blur);
}
