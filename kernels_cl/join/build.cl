#include "clrt/join/insert.cl"

// Inserts the places from `begin` to `end` of the tile that starts at row `first`.
uint insert_stretch(TABLE uint4* table, Shape shape, global const Key* keys,
                    global const ushort* restrict origins, uint first, uint begin, uint end,
                    global const Key* column) {
  uint faults = 0;
  for (begin += item(); begin < end && faults == 0; begin += BATCH * GROUP_SIZE) {
    Key batch[BATCH];
    uint rows[BATCH];
    UNROLL
    for (uint i = 0; i < BATCH; ++i) {
      const uint place = min(begin + i * GROUP_SIZE, end - 1);
      batch[i] = keys[first + place];
      rows[i] = first + (origins ? origins[first + place] : place);
    }
    const uint count = min((end - begin + GROUP_SIZE - 1) / GROUP_SIZE, (uint)BATCH);
    faults = insert_batch(table, shape, batch, rows, count, column);
  }
  return faults;
}

#if SLICE_BYTES

// One group builds all of a small table, which saves the command that would clear it.
GROUP_KERNEL void build_small_table(global const Key* keys, ulong keys_offset, ulong keys_size,
                                    global uint4* table, Shape shape, global uint* status,
                                    ulong status_offset) {
  local Scratch scratch;
  local uint4 reach[SLICE_BYTES / sizeof(uint4)];
  for (uint i = item(); i < vectors_in_slice(shape); i += GROUP_SIZE) reach[i] = NO_ROW;
  group_barrier();
  keys += keys_offset;
  const uint faults = insert_stretch(reach, shape, keys, 0, 0, 0, (uint)keys_size, keys);
  const bool repeats = group_sum(faults, &scratch) != 0;  // and with that, the table is complete
  for (uint i = item(); i < vectors_in_slice(shape); i += GROUP_SIZE) table[i] = reach[i];
  if (item() == 0) status[status_offset] = repeats ? ~NO_REPEATS : ~0u;
}

#else

// Inserts each tile's tail into the table where it lies. `keys`, `origins` and `tails` are `column`
// as partition.cl leaves it; or `keys` is the column, the other two are null, and all is tail.
GROUP_KERNEL void insert_tails(global const Key* keys, ulong keys_offset, ulong keys_size,
                               global const ushort* restrict origins,
                               global const uint* restrict tails, uint tile,
                               global const Key* column, ulong column_offset, global uint4* table,
                               Shape shape, global uint* status, ulong status_offset) {
  local Scratch scratch;
  status += status_offset;
  const uint first = (uint)get_group_id(0) * tile;
  const uint length =
      group_read(status, &scratch) == ~0u ? piece_length(first, keys_size, tile) : 0;

  const uint tail = tails ? tails[get_group_id(0)] : 0;
  const uint faults = insert_stretch(table, shape, keys + keys_offset, origins, first, tail, length,
                                     column + column_offset);
  if (faults != 0) atomic_and(status, ~faults);
}

#endif
