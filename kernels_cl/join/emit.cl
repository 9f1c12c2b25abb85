// Turns the rows that look_up.cl found into pairs, in the order of the probe rows.
#include "clrt/join/pairs.cl"

// Each group writes one tile's pairs, from `tile_starts`. `origins` undoes the tile's partition,
// and is null if there was none.
GROUP_KERNEL void emit_pairs(global const Key* restrict found, ulong size,
                             global const ushort* restrict origins,
                             global const ulong* restrict tile_starts, global uint* probe_rows,
                             global uint* build_rows) {
  local Scratch scratch;
  local uint in_order[TILE];
  const ulong first = get_group_id(0) * TILE;
  const uint length = piece_length(first, size, TILE);

  uint row[ITEMS];
  uint origin[ITEMS];
  UNROLL
  for (uint i = 0; i < ITEMS; ++i) {
    const uint place = tile_place(i, ITEMS);
    row[i] = place < length ? (uint)found[first + place] : NO_ROW;
    origin[i] = place < length && origins ? origins[first + place] : place;
  }
  UNROLL
  for (uint i = 0; i < ITEMS; ++i) in_order[origin[i]] = row[i];
  group_barrier();  // the tile is back in its own order

  UNROLL
  for (uint i = 0; i < ITEMS; ++i) row[i] = in_order[tile_place(i, ITEMS)];
  ulong total;
  const uint cursor = (uint)tile_starts[get_group_id(0)] + pairs_before_warp(row, &total, &scratch);
  write_pairs(row, cursor, probe_rows, build_rows, &scratch);
}
