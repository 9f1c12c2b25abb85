// Turns the rows that a lookup found into pairs, in the order of the probe rows.
#include "clrt/join/probe/pairs.cl"

GROUP_KERNEL void count_pairs(global const uint* restrict found, ulong size, uint keep,
                              global uint* tile_pairs) {
  local Scratch scratch;
  const ulong first = get_group_id(0) * TILE;
  const uint length = piece_length(first, size, TILE);
  uint row[ITEMS];
  UNROLL
  for (uint i = 0; i < ITEMS; ++i) row[i] = found[first + min(tile_place(i, ITEMS), length - 1)];
  ulong total;
  pairs_before_warp(row, length, keep, &total, &scratch);
  if (item() == 0) tile_pairs[get_group_id(0)] = (uint)total;
}

// Each group writes one tile's pairs: from `tile_starts`; or where it reserves room in `pairs`; or,
// if both are null since every row makes a pair, at the rows' own places. If the tiles are
// PARTITIONED, `origins` undoes that.
GROUP_KERNEL void emit_pairs(global const uint* found, ulong size,
                             global const ushort* restrict origins, uint keep,
                             global const ulong* restrict tile_starts, global uint* pairs, OUTPUT) {
  local Scratch scratch;
  const ulong first = get_group_id(0) * TILE;
  const uint length = piece_length(first, size, TILE);
  const uint tile_start = (uint)(tile_starts ? tile_starts[get_group_id(0)] : first);

  uint row[ITEMS];
  local uint in_order[PARTITIONED ? TILE : 1];
  if (PARTITIONED) {
#pragma unroll 8
    for (uint i = item(); i < TILE / 4; i += GROUP_SIZE) {
      const uint4 rows = ((global const uint4*)(found + first))[i];
      const ushort4 to = ((global const ushort4*)(origins + first))[i];
      in_order[to.x] = rows.x;
      in_order[to.y] = rows.y;
      in_order[to.z] = rows.z;
      in_order[to.w] = rows.w;
    }
    group_barrier();  // the tile is back in its own order
    UNROLL
    for (uint i = 0; i < ITEMS; ++i) row[i] = in_order[tile_place(i, ITEMS)];
  } else {
    UNROLL
    for (uint i = 0; i < ITEMS; ++i) row[i] = found[first + min(tile_place(i, ITEMS), length - 1)];
  }

  ulong total;
  uint cursor = pairs_before_warp(row, length, keep, &total, &scratch);
  cursor += reserve_pairs(pairs, (uint)total, &scratch) + (pairs ? 0 : tile_start);
  write_pairs(row, length, keep, cursor, (uint)total, THE_OUTPUT, &scratch);
}
