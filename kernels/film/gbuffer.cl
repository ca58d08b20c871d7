// The denoiser's G-buffer, and its geometric edge-stopping function.
#include "film/camera.cl"
#include "film/pixel.cl"

// The position relative to the eye, and in w the packed normal, which is zero for the background.
typedef float4 GBufferSample;

// A mean normal of less than unit length marks a pixel that covers several surfaces.
INLINE GBufferSample pack_gbuffer(float3 offset, float3 mean_normal) {
  const float whole = dot3(mean_normal, mean_normal);
  const bool is_mixed = whole > 0 && whole < 0.96f;
  return (float4)(offset, as_float(convert_char4_rte((float4)(127 * normalized(mean_normal), is_mixed ? 2 : 1))));
}

INLINE bool is_on_edge(GBufferSample texel) { return as_char4(texel.w).w == 2; }

INLINE float3 normal_of(GBufferSample texel) { return convert_float4(as_char4(texel.w)).xyz * (1.0f / 127); }

INLINE bool is_within(const DenoiseParams* params, int2 pixel) {
  return (uint)pixel.x < params->width && (uint)pixel.y < params->height;
}

INLINE int2 nearest_within(const DenoiseParams* params, int2 pixel) {
  return clamp(pixel, (int2)(0), (int2)(params->width - 1, params->height - 1));
}

INLINE int index_of(const DenoiseParams* params, int2 pixel) { return pixel.y * params->width + pixel.x; }

#define NORMAL_SIGMA 0.3f  // In radians.
#define PLANE_SIGMA 0.2f   // The tolerated angle between a sample's tangent plane and the way to another sample.

// The filter's center sample, unpacked.
typedef struct {
  float3 offset, normal;
  float footprint_squared;  // The squared pixel footprint: the tolerance for jitter within the pixel.
} EdgeStop;

INLINE EdgeStop edge_stop_at(const DenoiseParams* params, float3 offset, float3 normal) {
  const float footprint = footprint_at(&params->camera, dot3(offset, params->camera.forward.xyz));
  const EdgeStop center = {offset, normal, square(footprint) + FLT_MIN};
  return center;
}

INLINE EdgeStop edge_stop_from(const DenoiseParams* params, GBufferSample texel) {
  return edge_stop_at(params, texel.xyz, normal_of(texel));
}

// Zero for coplanar samples. The filter weight is exp2 of its negative.
INLINE float geometry_distance(const EdgeStop* center, GBufferSample other) {
  const float3 bend = normal_of(other) - center->normal, step = other.xyz - center->offset;
  return dot3(bend, bend) * (1 / square(NORMAL_SIGMA)) +
         fast_div(square(dot3(step, center->normal)),
                  square(PLANE_SIGMA) * dot3(step, step) + center->footprint_squared);
}
