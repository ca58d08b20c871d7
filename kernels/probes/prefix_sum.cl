// The two passes of a prefix sum. The host defines GROUP, the local size.
#include "util/scan.cl"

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
