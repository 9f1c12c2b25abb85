// Lookups in the table where it lies.
#include "clrt/join/find.cl"
#include "clrt/join/pairs.cl"

// Writes the row of each key in a tile's tail, or NO_ROW, at the key's place in `found`, which may
// be `keys` itself. With null `tails`, all is tail.
GROUP_KERNEL void look_up_tails(global const Key* keys, ulong keys_offset, ulong keys_size,
                                global const uint* restrict tails, uint tile,
                                global const uint4* restrict table, Shape shape,
                                global uint* found) {
  const ulong first = get_group_id(0) * tile;
  const uint length = piece_length(first, keys_size, tile);
  const uint tail = tails ? tails[get_group_id(0)] : 0;
  for (uint place = tail + tile_place(0, BATCH); place < length; place += GROUP_SIZE * BATCH) {
    Key batch[BATCH];
    uint rows[BATCH];
    const uint present = load_batch(keys + keys_offset + first, place, length, batch);
    find_batch(table, shape, batch, present, rows);
    UNROLL
    for (uint i = 0; i < BATCH; ++i) {
      if (present >> i & 1) found[first + place + i * WARP_SIZE] = rows[i];
    }
  }
}

// The whole probe, for pairs that need no order. Each group looks up one tile.
GROUP_KERNEL void probe_in_one_pass(global const Key* restrict keys, ulong keys_offset,
                                    ulong keys_size, global const uint4* restrict table,
                                    Shape shape, uint keep, global uint* pairs, OUTPUT) {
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
  uint cursor = pairs_before_warp(row, length, keep, &total, &scratch);
  cursor += reserve_pairs(pairs, (uint)total, &scratch);
  write_pairs(row, length, keep, cursor, THE_OUTPUT, &scratch);
}
