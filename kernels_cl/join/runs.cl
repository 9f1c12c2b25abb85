// Hands each warp one run of keys: those of one tile that fall into one slice of the table (see
// partition.cl). Warps take the runs slice by slice, so those in flight share the cache.
#ifndef CLRT_JOIN_RUNS_CL
#define CLRT_JOIN_RUNS_CL

#include "clrt/join/table.cl"

// The keys that a warp takes at once.
#define STRIDE (WARP_SIZE * BATCH)

typedef struct {
  uint tile;
  uint begin;  // within the tile
  uint end;
} Run;

// With null `bounds` the keys are in their original order, and each tile is cut into `slices` equal
// runs. A warp past the last run gets an empty one.
Run run_of_warp(global const ushort* restrict bounds, ulong size, uint slices) {
  const uint tiles = (uint)((size + TILE - 1) / TILE);
  const uint id = (uint)get_group_id(0) * WARPS + warp();
  Run run = {0, 0, 0};
  if (id >= tiles * slices) return run;
  if (bounds) {
    run.tile = id % tiles;
    bounds += run.tile * (slices + 1) + id / tiles;
    run.begin = bounds[0];
    run.end = bounds[1];
  } else {
    run.tile = id / slices;
    run.begin = id % slices * (TILE / slices);
    run.end = min(run.begin + TILE / slices, piece_length((ulong)run.tile * TILE, size, TILE));
  }
  return run;
}

// Loads keys[first], keys[first + WARP_SIZE], and so on, and returns a bit for each before `end`.
uint load_batch(global const Key* keys, uint first, uint end, Key batch[BATCH]) {
  uint present = 0;
  UNROLL
  for (uint i = 0; i < BATCH; ++i) {
    const uint place = first + i * WARP_SIZE;
    batch[i] = place < end ? keys[place] : 0;
    present |= (uint)(place < end) << i;
  }
  return present;
}

#endif
