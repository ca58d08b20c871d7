// The sampler: padded, scrambled Sobol points that depend only on the pixel, the sample and the seed.
//
// Each 2D sample is a point of the first two Sobol dimensions, with its own shuffle of the index, which decorrelates
// the pairs (Burley 2020), and its own random digit scrambling. The leading pairs, which matter most, instead come from
// one high-dimensional Sobol point, so that they are stratified jointly. The host computes that point, and each pixel
// scrambles it.
#include "util/ray.cl"
#include "util/trigonometry.cl"

typedef struct {
  uint state;            // Counts the pairs. It is the same for all the samples of a pixel.
  uint reversed_sample;  // The sample's number with its bits in reverse, which is Sobol's first dimension.
} Sampler;

// The output function of a 32-bit PCG generator.
INLINE uint pcg_hash(uint state) {
  const uint word = ((state >> ((state >> 28) + 4)) ^ state) * 277803737u;
  return (word >> 22) ^ word;
}

INLINE Sampler make_sampler(uint pixel, uint reversed_sample, uint seed) {
  const Sampler sampler = {pcg_hash(pixel + pcg_hash(seed + 1)), reversed_sample};
  return sampler;
}

// Each bit depends only on those below it, so the first 2^k samples stay an aligned run (Laine and Karras 2011).
INLINE uint laine_karras_permutation(uint mirrored, uint key) {
  mirrored ^= mirrored * 0x3D20ADEAu;
  mirrored = (mirrored + key) * (key >> 16 | 1);
  mirrored ^= mirrored * 0x05526C56u;
  return mirrored ^ mirrored * 0x53A22864u;
}

// Sobol's second dimension is the first times Pascal's triangle, modulo 2.
INLINE uint sobol_dimension_1(uint bits) {
  bits ^= bits << 16;
  bits ^= (bits & 0x00FF00FFu) << 8;
  bits ^= (bits & 0x0F0F0F0Fu) << 4;
  bits ^= (bits & 0x33333333u) << 2;
  return bits ^ (bits & 0x55555555u) << 1;
}

INLINE float to_unit_interval(uint bits) { return convert_int(bits >> 8) * 0x1p-24f; }

// In [0, 1) squared. If the pair `leads`, `point` is its part of the host's Sobol point.
INLINE float2 sample_2d(Sampler* sampler, bool leads, uint2 point) {
  sampler->state = sampler->state * 747796405u + 2891336453u;
  const uint key = pcg_hash(sampler->state),
             first = leads ? point.x ^ key : laine_karras_permutation(sampler->reversed_sample, key);
  return (float2)(to_unit_interval(first),
                  to_unit_interval((leads ? point.y : sobol_dimension_1(first)) ^ pcg_hash(key)));
}

INLINE float2 next_2d(Sampler* sampler) { return sample_2d(sampler, false, 0); }

INLINE float next_1d(Sampler* sampler) { return next_2d(sampler).x; }

// Makes a binary choice by `u`, and remaps `u` to [0, 1) for reuse.
INLINE bool choose_and_remap(float probability, float* u) {
  const bool does = *u < probability;
  *u = min(does ? fast_div(*u, probability) : fast_div(*u - probability, 1 - probability), 0x1.fffffep-1f);
  return does;
}

// A point of the unit circle, from (-1, 0).
INLINE float2 on_circle(float turns) { return cos_sin(2 * PI * (turns - 0.5f)); }

// The unit vector with that polar angle from +z, and an azimuth in turns.
INLINE float3 spherical_direction(float one_minus_cos, float turns) {
  return (float3)(fast_sqrt(max(one_minus_cos * (2 - one_minus_cos), 0.0f)) * on_circle(turns), 1 - one_minus_cos);
}

INLINE float2 sample_disk(float2 u) { return fast_sqrt(u.x) * on_circle(u.y); }
