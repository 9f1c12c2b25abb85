// How a group writes its tile's pairs. Each work-item holds the build rows, or NO_ROW, of the probe
// rows at its `tile_place`s.
#ifndef CLRT_JOIN_PROBE_PAIRS_CL
#define CLRT_JOIN_PROBE_PAIRS_CL

#include "clrt/codegen/group.cl"
#include "clrt/columns/column.cl"
#include "clrt/join/probe/output.cl"

#define ITEMS (TILE / GROUP_SIZE)

// The bits of `keep`, which says which probe rows make a pair.
enum { KEEP_FOUND = 1, KEEP_MISSING = 2 };

bool is_kept(uint row, uint keep) { return keep & (row != NO_ROW ? KEEP_FOUND : KEEP_MISSING); }

// The number of pairs in the warps before this one, and in the tile.
uint pairs_before_warp(const uint row[ITEMS], uint length, uint keep, ulong* total,
                       local Scratch* scratch) {
  uint pairs = 0;
  UNROLL
  for (uint i = 0; i < ITEMS; ++i) pairs += tile_place(i, ITEMS) < length && is_kept(row[i], keep);
  return (uint)sum_before_warp(pairs, total, scratch);
}

// Reserves room for a tile's pairs, and returns its start. `*pairs` is the low half of a 64-bit
// count, which starts at 0; a launch of one group needs no help to make it so. Gives 0 if
// `pairs` is null.
uint reserve_pairs(global uint* pairs, uint total, local Scratch* scratch) {
  const bool alone = get_num_groups(0) == 1;
  const bool acts = pairs && item() == 0;
  if (acts && alone) vstore2((uint2)(total, 0), 0, pairs);
  return (uint)group_broadcast(acts && !alone ? atomic_add(pairs, total) : 0, scratch);
}

// Writes this warp's pairs from `cursor` on, of `tile_pairs` in all, in the order of their probe
// rows.
void write_pairs(const uint row[ITEMS], uint length, uint keep, uint cursor, uint tile_pairs,
                 Output output, local Scratch* scratch) {
#if GROUP_SIZE == 1
  const ulong end = min((ulong)cursor + tile_pairs, output.room);
  if (tile_pairs == length) {  // this loop becomes vector code
    for (ulong i = 0; cursor + i < end; ++i) {
      write_pair(output, cursor + i, (uint)(get_group_id(0) * TILE + i), row[i]);
    }
    return;
  }
  // A CPU writes every row, and overwrites those that are not kept, rather than branch on each.
  for (ulong i = 0, pair = cursor; pair < end; pair += is_kept(row[i++], keep)) {
    write_pair(output, pair, (uint)(get_group_id(0) * TILE + i), row[i]);
  }
#else
  UNROLL
  for (uint i = 0; i < ITEMS; ++i) {
    const bool kept = tile_place(i, ITEMS) < length && is_kept(row[i], keep);
    const uint pair = warp_append(kept, &cursor, scratch);
    if (kept) write_pair(output, pair, (uint)get_group_id(0) * TILE + tile_place(i, ITEMS), row[i]);
  }
#endif
}

#endif
