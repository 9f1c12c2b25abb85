// The whole probe in one pass, for a table that needs no partition and pairs that need no order.
#include "clrt/join/find.cl"
#include "clrt/join/pairs.cl"
#include "clrt/join/runs.cl"

// Each group looks up one tile, and reserves room for its pairs with one atomic.
GROUP_KERNEL void probe_unordered(global const Key* restrict keys, ulong keys_offset,
                                  ulong keys_size, global const uint* restrict table, Shape shape,
                                  global uint* pairs, global uint* probe_rows,
                                  global uint* build_rows) {
  local Scratch scratch;
  const ulong first = get_group_id(0) * TILE;
  const uint length = piece_length(first, keys_size, TILE);
  keys += keys_offset + first;

  uint row[ITEMS];
  UNROLL
  for (uint i = 0; i < ITEMS; i += BATCH) {
    Key batch[BATCH];
    const uint present = load_batch(keys, tile_place(i, ITEMS), length, batch);
    find_batch(table, shape, batch, present, row + i);
  }

  ulong total;
  uint cursor = pairs_before_warp(row, &total, &scratch);
  cursor += (uint)group_broadcast(item() == 0 ? atomic_add(pairs, (uint)total) : 0, &scratch);
  write_pairs(row, cursor, probe_rows, build_rows, &scratch);
}
