// How a group writes its tile's pairs. Each work-item holds the build rows, or NO_ROW, of the probe
// rows at its `tile_place`s.
#ifndef CLRT_JOIN_PAIRS_CL
#define CLRT_JOIN_PAIRS_CL

#include "clrt/join/table.cl"

#define ITEMS (TILE / GROUP_SIZE)

// The number of pairs in the warps before this one, and in the tile.
uint pairs_before_warp(const uint row[ITEMS], ulong* total, local Scratch* scratch) {
  uint hits = 0;
  UNROLL
  for (uint i = 0; i < ITEMS; ++i) hits += row[i] != NO_ROW;
  return (uint)sum_before_warp(hits, total, scratch);
}

// Writes this warp's pairs from `cursor` on, in the order of their probe rows.
void write_pairs(const uint row[ITEMS], uint cursor, global uint* probe_rows,
                 global uint* build_rows, local Scratch* scratch) {
  UNROLL
  for (uint i = 0; i < ITEMS; ++i) {
    const uint pair = warp_append(row[i] != NO_ROW, &cursor, scratch);
    if (row[i] != NO_ROW) {
      probe_rows[pair] = (uint)get_group_id(0) * TILE + tile_place(i, ITEMS);
      build_rows[pair] = row[i];
    }
  }
}

#endif
