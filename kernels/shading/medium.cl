// What fills an object: it absorbs light, and it may scatter it.
#include "shading/volume_stack.cl"
#include "util/sampler.cl"

#ifndef IS_GRAY
#define IS_GRAY 0
#endif

// Tells the compiler where one channel stands for all.
INLINE float3 channels_of(float4 color) { return IS_GRAY ? (float3)(color.x) : color.xyz; }

INLINE bool is_hazy(const World* world, Interior interior) {
  return HAS_HAZE && is_inside(interior) && max3(channels_of(filling_of(world, interior)->scattering)) > 0;
}

INLINE float3 decay(float3 coefficient, float distance) { return approx_exp(-min(coefficient * distance, 100.0f)); }

INLINE float3 unabsorbed(const World* world, Interior interior, float distance) {
  return is_inside(interior) ? decay(channels_of(filling_of(world, interior)->absorption), distance) : 1;
}

// What is left of a beam.
INLINE float3 transmittance(const World* world, Interior interior, float distance) {
  const float3 left = unabsorbed(world, interior, distance);
  return is_hazy(world, interior) ? left * decay(filling_of(world, interior)->scattering.xyz, distance) : left;
}

// How far light goes before it scatters, by the coefficient of a channel that is picked by its throughput.
INLINE float sample_free_path(float3 scattering, float3 throughput, float2 u) {
  const float pick = u.y * (throughput.x + throughput.y + throughput.z);
  const float coefficient = pick < throughput.x                  ? scattering.x
                            : pick < throughput.x + throughput.y ? scattering.y
                                                                 : scattering.z;
  return coefficient > 0 ? min(quotient(-approx_log(1 - u.x), coefficient), FLT_MAX) : FLT_MAX;
}

// The weight of such a sample for each channel, whichever was picked: the balance heuristic.
INLINE float3 free_path_weight(float3 scattering, float3 throughput, float distance, bool scatters) {
  if (IS_GRAY) return 1;
  const float3 density = decay(scattering, distance) * (scatters ? scattering : 1);
  return density * quotient(throughput.x + throughput.y + throughput.z, dot3(throughput, density));
}
