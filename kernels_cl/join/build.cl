#include "clrt/join/insert.cl"
#include "clrt/join/tails.cl"

uint insert_piece(TABLE uint4* table, Shape shape, global const Key* keys,
                  global const ushort* restrict origins, Piece piece, global const Key* column) {
  uint faults = 0;
  for (uint first = piece.begin + item(); first < piece.end && faults == 0;
       first += BATCH * GROUP_SIZE) {
    Key batch[BATCH];
    uint rows[BATCH];
    UNROLL
    for (uint i = 0; i < BATCH; ++i) {
      const uint place = min(first + i * GROUP_SIZE, piece.end - 1);
      batch[i] = keys[piece.first_row + place];
      rows[i] = piece.first_row + (origins ? origins[piece.first_row + place] : place);
    }
    const uint count = min((piece.end - first + GROUP_SIZE - 1) / GROUP_SIZE, (uint)BATCH);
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
  const Piece all = {0, 0, (uint)keys_size};
  const uint faults = insert_piece(reach, shape, keys, 0, all, keys);
  const bool repeats = group_sum(faults, &scratch) != 0;  // and with that, the table is complete
  for (uint i = item(); i < vectors_in_slice(shape); i += GROUP_SIZE) table[i] = reach[i];
  if (item() == 0) status[status_offset] = repeats ? ~NO_REPEATS : ~0u;
}

#else

// Inserts each tile's tail into the table where it lies. `keys`, `origins` and `tails` are `column`
// as partition.cl leaves it; or `keys` is the column, and the other two are null.
GROUP_KERNEL void insert_tails(global const Key* keys, ulong keys_offset, ulong keys_size,
                               global const ushort* restrict origins,
                               global const ushort* restrict tails, ulong tails_offset, uint tile,
                               uint pieces, global const Key* column, ulong column_offset,
                               global uint4* table, Shape shape, global uint* status,
                               ulong status_offset) {
  local Scratch scratch;
  status += status_offset;
  Piece piece = piece_of_tail(tails + tails_offset, keys_size, tile, pieces);
  piece.end = group_read(status, &scratch) == ~0u ? piece.end : 0;
  const uint faults =
      insert_piece(table, shape, keys + keys_offset, origins, piece, column + column_offset);
  if (faults != 0) atomic_and(status, ~faults);
}

#endif
