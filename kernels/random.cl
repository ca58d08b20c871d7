// Random numbers that depend on the pixel, the sample and the seed, and on nothing else.
#include "ray.cl"

typedef struct {
  uint state;
} Random;

// The output function of a 32-bit PCG generator.
INLINE uint scramble(uint state) {
  const uint word = ((state >> ((state >> 28) + 4)) ^ state) * 277803737u;
  return (word >> 22) ^ word;
}

INLINE Random random_for(uint pixel, uint sample, uint seed) {
  const Random random = {scramble(pixel + scramble(sample + scramble(seed + 1)))};
  return random;
}

INLINE float to_unit_interval(uint bits) { return (bits >> 8) * 0x1p-24f; }

// In [0, 1).
INLINE float uniform(Random* random) {
  random->state = random->state * 747796405u + 2891336453u;
  return to_unit_interval(scramble(random->state));
}

INLINE float2 uniform2(Random* random) {
  const float first = uniform(random);
  return (float2)(first, uniform(random));
}

// A point on the unit sphere at height z.
INLINE float3 around_z(float z, float turns) {
  const float radius = square_root(max(1 - z * z, 0.0f)), angle = 2 * PI * (turns - 0.5f);
  return (float3)(radius * native_cos(angle), radius * native_sin(angle), z);
}
