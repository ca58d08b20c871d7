// The denoiser's G-buffer, and its geometric edge-stopping function.
#include "film/camera.cl"
#include "film/pixel.cl"

// The position relative to the eye, and in w the packed normal, which is zero for the background.
typedef float4 GBufferSample;

#define NORMAL_SCALE 127.0f
enum { ON_SURFACE = 1, ON_EDGE, ON_SMOOTH_SURFACE };

// A mean normal of less than unit length marks a pixel that covers several surfaces.
INLINE GBufferSample pack_gbuffer(float3 offset, float3 mean_normal, bool is_indirect) {
  const float whole = dot3(mean_normal, mean_normal);
  const bool is_mixed = whole > 0 && whole < 0.96f;
  return (float4)(offset, as_float(convert_char4_rte(
                              (float4)(NORMAL_SCALE * normalized(mean_normal), is_indirect ? ON_SMOOTH_SURFACE
                                                                               : is_mixed  ? ON_EDGE
                                                                                           : ON_SURFACE))));
}

INLINE bool is_on_edge(GBufferSample texel) { return as_uint(texel.w) >> 24 == ON_EDGE; }
INLINE bool is_indirect(GBufferSample texel) { return as_uint(texel.w) >= (uint)ON_SMOOTH_SURFACE << 24; }

INLINE float3 scaled_normal_of(GBufferSample texel) { return convert_float4(as_char4(texel.w)).xyz; }
INLINE float3 normal_of(GBufferSample texel) { return scaled_normal_of(texel) * (1 / NORMAL_SCALE); }

INLINE bool is_within(const DenoiseParams* params, int2 pixel) {
  return (uint)pixel.x < params->width && (uint)pixel.y < params->height;
}

INLINE int2 nearest_within(const DenoiseParams* params, int2 pixel) {
  return clamp(pixel, (int2)(0), (int2)(params->width - 1, params->height - 1));
}

INLINE int index_of(const DenoiseParams* params, int2 pixel) { return pixel.y * params->width + pixel.x; }

#define NORMAL_SIGMA 0.15f    // In radians.
#define INDIRECT_WEIGHT 0.3f  // Of the normals of what a smooth surface shows, which may change with every pixel.
#define PLANE_SIGMA 0.15f     // The tolerated angle between a sample's tangent plane and the way to another sample.

// The filter's center sample, unpacked.
typedef struct {
  float3 offset, normal;
  float footprint_squared;  // The squared pixel footprint: the tolerance for jitter within the pixel.
  bool is_indirect;
} EdgeStop;

INLINE EdgeStop edge_stop_at(const DenoiseParams* params, float3 offset, float3 normal, bool is_indirect) {
  const float footprint = footprint_at(&params->camera, dot3(offset, params->camera.forward.xyz));
  const EdgeStop center = {offset, normal, square(footprint) + FLT_MIN, is_indirect};
  return center;
}

INLINE EdgeStop edge_stop_from(const DenoiseParams* params, GBufferSample texel) {
  return edge_stop_at(params, texel.xyz, normal_of(texel), is_indirect(texel));
}

// Zero for coplanar samples. The filter weight is exp2 of its negative. The filters spend most of their time here.
INLINE float geometry_distance(const EdgeStop* center, GBufferSample other) {
  const float3 bend = scaled_normal_of(other) - NORMAL_SCALE * center->normal, step = other.xyz - center->offset;
  const float plane_distance =
      fast_div(square(dot3(step, center->normal)), square(PLANE_SIGMA) * dot3(step, step) + center->footprint_squared);
  // Seen indirectly, the normal and the position are of different surfaces.
  const bool is_other_indirect = is_indirect(other), is_direct = !center->is_indirect & !is_other_indirect;
  const float per_bend = 1 / square(NORMAL_SCALE * NORMAL_SIGMA);
  const float indirect_distance = center->is_indirect & is_other_indirect ? 0 : 4;
  return dot3(bend, bend) * (is_direct ? per_bend : INDIRECT_WEIGHT * per_bend) +
         (is_direct ? plane_distance : indirect_distance);
}
