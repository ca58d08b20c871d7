// Homogeneous media: absorption, and free-flight sampling.
#include "shading/volume_stack.cl"
#include "util/sampler.cl"

#ifndef MONOCHROME
#define MONOCHROME 0
#endif

// In a monochrome build this lets the compiler drop two channels.
INLINE float3 channels_of(float4 color) { return MONOCHROME ? (float3)(color.x) : color.xyz; }

INLINE bool is_scattering(const SceneData* scene, VolumeStack volumes) {
  return HAS_SCATTERING && is_inside(volumes) && max3(channels_of(current_medium(scene, volumes)->scattering)) > 0;
}

INLINE float3 beer_lambert(float3 coefficient, float distance) {
  return approx_exp(-min(coefficient * distance, 100.0f));
}

INLINE float3 absorption_transmittance(const SceneData* scene, VolumeStack volumes, float distance) {
  return is_inside(volumes) ? beer_lambert(channels_of(current_medium(scene, volumes)->absorption), distance) : 1;
}

// By absorption and out-scattering.
INLINE float3 transmittance(const SceneData* scene, VolumeStack volumes, float distance) {
  const float3 left = absorption_transmittance(scene, volumes, distance);
  return is_scattering(scene, volumes) ? left * beer_lambert(current_medium(scene, volumes)->scattering.xyz, distance)
                                       : left;
}

// Samples a distance with one channel's coefficient, chosen in proportion to throughput.
INLINE float sample_free_path(float3 scattering, float3 throughput, float2 u) {
  const float pick = u.y * (throughput.x + throughput.y + throughput.z);
  const float coefficient = pick < throughput.x                  ? scattering.x
                            : pick < throughput.x + throughput.y ? scattering.y
                                                                 : scattering.z;
  return coefficient > 0 ? min(fast_div(-approx_log(1 - u.x), coefficient), FLT_MAX) : FLT_MAX;
}

// Spectral MIS over the three channels, by the balance heuristic.
INLINE float3 free_path_weight(float3 scattering, float3 throughput, float distance, bool scatters) {
  if (MONOCHROME) return 1;
  const float3 density = beer_lambert(scattering, distance) * (scatters ? scattering : 1);
  return density * fast_div(throughput.x + throughput.y + throughput.z, dot3(throughput, density));
}
