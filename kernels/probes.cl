// The program behind `kerf probe`. The host defines GROUP, the local size.
#include "scan.cl"

kernel void fill(global uint* words, uint count, uint salt) {
  const uint i = get_global_id(0);
  if (i < count) words[i] = (i + salt) * 2654435761u;
}

// As near to empty as a kernel can be that leaves proof of having run.
kernel void count_launch(global uint* count) { ++*count; }

// Copies --------------------------------------------------------------------------------------------------------------

#define COPY(name, type, statement)                                                                 \
  kernel void copy_##name(const global type* restrict from, global type* restrict to, uint count) { \
    const uint i = get_global_id(0);                                                                \
    if (i < count) statement;                                                                       \
  }

// An array of three-vectors would be padded to four.
#define COPIES(type)                                   \
  COPY(type, type, to[i] = from[i])                    \
  COPY(type##2, type##2, to[i] = from[i])              \
  COPY(type##3, type, vstore3(vload3(i, from), i, to)) \
  COPY(type##4, type##4, to[i] = from[i])

COPIES(float)
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
COPIES(double)
#endif

// Texels --------------------------------------------------------------------------------------------------------------

enum { TAPS = 4, TAP_STRIDE = 5 };

// `side` is a power of two.
#define GATHER(name, source_type, texel)                                                \
  kernel void name(source_type source, int side, global float4* restrict sums) {        \
    const int2 own = (int2)(get_global_id(0), get_global_id(1));                        \
    float4 sum = 0;                                                                     \
    for (int tap = 0; tap < TAPS * TAPS; ++tap) {                                       \
      const int2 at = (own + TAP_STRIDE * (int2)(tap % TAPS, tap / TAPS)) & (side - 1); \
      sum += texel;                                                                     \
    }                                                                                   \
    sums[own.y * side + own.x] = sum;                                                   \
  }

GATHER(gather_buffer, const global float4* restrict, source[at.y * side + at.x])
#ifdef __IMAGE_SUPPORT__
GATHER(gather_image, read_only image2d_t, read_imagef(source, at))
#endif

// Arithmetic ----------------------------------------------------------------------------------------------------------

// Enough independent chains to fill a CPU's vector units, and to hide a GPU's latency.
enum { CHAINS = 8 };

kernel void multiply_add(float factor, float term, int rounds, global float* sums) {
  float16 chains[CHAINS];
#pragma unroll
  for (int i = 0; i < CHAINS; ++i) chains[i] = (float16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15) + 16 * i;
  for (int round = 0; round < rounds; ++round) {
#pragma unroll
    for (int i = 0; i < CHAINS; ++i) chains[i] = chains[i] * factor + term;
  }
#pragma unroll
  for (int i = 1; i < CHAINS; ++i) chains[0] += chains[i];
  const float8 halves = chains[0].lo + chains[0].hi;
  sums[get_global_id(0)] = dot(halves.lo + halves.hi, (float4)(1));
}

#define MEAN_OF(function)                                                                         \
  kernel void mean_##function(const global float* restrict starts, float step, int rounds,        \
                              global float* restrict means) {                                     \
    const float start = starts[get_global_id(0)];                                                 \
    float sum = 0, offset = 0;                                                                    \
    for (int round = 0; round < rounds; ++round, offset += step) sum += function(start + offset); \
    means[get_global_id(0)] = rounds == 1 ? sum : sum / rounds;                                   \
  }

MEAN_OF(sin)
MEAN_OF(exp)
MEAN_OF(log)
MEAN_OF(native_sin)
MEAN_OF(native_exp)
MEAN_OF(native_log)

// Prefix sums ---------------------------------------------------------------------------------------------------------

// A group takes a tile of values, four at a time and in several rounds, so that neighbors read neighbors.
enum { ROUNDS = 4, TILE_FOURS = ROUNDS * GROUP };

INLINE uint four_in_tile(uint round) { return round * GROUP + get_local_id(0); }

INLINE uint own_four(uint round) { return get_group_id(0) * TILE_FOURS + four_in_tile(round); }

INLINE uint4 load_four(const global uint* values, uint count, uint four) {
  if (four < count / 4) return ((const global uint4*)values)[four];
  const uint i = 4 * four;
  return (uint4)(i < count ? values[i] : 0, i + 1 < count ? values[i + 1] : 0, i + 2 < count ? values[i + 2] : 0, 0);
}

INLINE void store_four(global uint* values, uint count, uint four, uint4 stored) {
  const uint i = 4 * four;
  if (four < count / 4) {
    ((global uint4*)values)[four] = stored;
  } else {
    if (i < count) values[i] = stored.x;
    if (i + 1 < count) values[i + 1] = stored.y;
    if (i + 2 < count) values[i + 2] = stored.z;
  }
}

INLINE uint sum_of(uint4 v) { return v.x + v.y + v.z + v.w; }

kernel void sum_tiles(const global uint* restrict values, uint count, global uint* restrict totals) {
  local uint sums[GROUP], starts[SCAN_RUNS(GROUP)];
  const uint item = get_local_id(0);
  uint4 sum = 0;
#pragma unroll
  for (uint round = 0; round < ROUNDS; ++round) sum += load_four(values, count, own_four(round));
  sums[item] = sum_of(sum);
  scan_in_group(sums, starts, GROUP);
  if (item == GROUP - 1) totals[get_group_id(0)] = sums[item] + starts[item / SCAN_RUN] + sum_of(sum);
}

kernel void scan_tiles(const global uint* restrict values, uint count, const global uint* restrict tile_starts,
                       global uint* restrict scanned) {
  local uint sums[TILE_FOURS], starts[SCAN_RUNS(TILE_FOURS)];
  const uint tile_start = tile_starts[get_group_id(0)];
  uint4 fours[ROUNDS];
#pragma unroll
  for (uint round = 0; round < ROUNDS; ++round) fours[round] = load_four(values, count, own_four(round));
#pragma unroll
  for (uint round = 0; round < ROUNDS; ++round) sums[four_in_tile(round)] = sum_of(fours[round]);
  scan_in_group(sums, starts, TILE_FOURS);
#pragma unroll
  for (uint round = 0; round < ROUNDS; ++round) {
    const uint i = four_in_tile(round), before = tile_start + starts[i / SCAN_RUN] + sums[i];
    const uint4 v = fours[round];
    store_four(scanned, count, own_four(round), before + (uint4)(0, v.x, v.x + v.y, v.x + v.y + v.z));
  }
}
