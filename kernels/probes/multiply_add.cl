// Enough independent chains to fill a CPU's vector units, and to hide a GPU's latency.
enum { CHAINS = 8 };

kernel void multiply_add(float factor, float term, int rounds, global float* sums) {
  // A compiler that runs work-items as vector lanes would do what they all have in common only once.
  const float own = get_global_id(0) % 64;
  float16 chains[CHAINS];
#pragma unroll
  for (int i = 0; i < CHAINS; ++i)
    chains[i] = (float16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15) + 16 * i + own;
  for (int round = 0; round < rounds; ++round) {
#pragma unroll
    for (int i = 0; i < CHAINS; ++i) chains[i] = chains[i] * factor + term;
  }
#pragma unroll
  for (int i = 1; i < CHAINS; ++i) chains[0] += chains[i];
  const float8 halves = chains[0].lo + chains[0].hi;
  sums[get_global_id(0)] = dot(halves.lo + halves.hi, (float4)(1));
}
