// Tile scheduling: the costliest tiles are traced first.
//
// A tile of glass takes ten times the mean. Launched last, it would run alone while the rest of the device idles.
#include "film/pixel.cl"
#include "util/scan.cl"

// The number of buckets: as many as one work-item scans.
enum { TILE_RANKS = SCAN_RUN };

INLINE uint tiles_across(uint width) { return (width + TILE_SIDE - 1) / TILE_SIDE; }

INLINE uint tile_of(uint2 pixel, uint width) { return pixel.y / TILE_SIDE * tiles_across(width) + pixel.x / TILE_SIDE; }

// Maps a pixel of the launch to one of the picture. `order` holds each tile's column and row.
INLINE uint2 reordered(uint2 pixel, uint width, const global uint2* order) {
  return order[tile_of(pixel, width)] * TILE_SIDE + pixel % TILE_SIDE;
}

// `rays` are those of one work-item.
INLINE void count_rays(global TileStats* stats, uint rays) {
  atomic_add(&stats->rays, rays);
  // On a CPU this is a loop, which a plain load mostly saves.
  if (LOCKSTEP || rays > stats->max_path_rays) atomic_max(&stats->max_path_rays, rays);
}

// Work-items in lockstep take as long as the longest path among them.
INLINE uint rank_of(TileStats stats) { return TILE_RANKS - 1 - min(stats.max_path_rays, TILE_RANKS - 1u); }

// A counting sort of the tiles by cost, in one work-group of any size. It also totals and clears their ray counts.
kernel void rank_tiles(uint width, uint first_tile, uint end_tile, global TileStats* restrict tile_stats,
                       global uint2* restrict order, global ulong* restrict total_rays) {
  local uint offsets[TILE_RANKS], low_sum, high_sum;
  const uint first = get_local_id(0), stride = get_local_size(0);
  for (uint rank = first; rank < TILE_RANKS; rank += stride) offsets[rank] = 0;
  if (first == 0) low_sum = high_sum = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  ulong rays = 0;
  for (uint tile = first_tile + first; tile < end_tile; tile += stride) {
    rays += tile_stats[tile].rays;
    atomic_inc(offsets + rank_of(tile_stats[tile]));
  }
  // OpenCL 1.2 has no 64-bit atomics.
  atomic_add(&low_sum, rays & 0xFFFF);
  atomic_add(&high_sum, rays >> 16);
  barrier(CLK_LOCAL_MEM_FENCE);

  if (first == 0) {
    scan_serially(offsets, TILE_RANKS);
    *total_rays = ((ulong)high_sum << 16) + low_sum;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  for (uint tile = first_tile + first; tile < end_tile; tile += stride) {
    order[atomic_inc(offsets + rank_of(tile_stats[tile]))] =
        (uint2)(tile % tiles_across(width), tile / tiles_across(width));
    tile_stats[tile].rays = tile_stats[tile].max_path_rays = 0;
  }
}
