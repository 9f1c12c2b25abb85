#include "clrt/join/insert.cl"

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

  uint faults = 0;
  const uint tail = tails ? tails[get_group_id(0)] : 0;
  for (uint place = tail + item(); place < length && faults == 0; place += GROUP_SIZE) {
    const uint row = first + (origins ? origins[first + place] : place);
    faults = insert(table, shape, keys[keys_offset + first + place], row, column + column_offset);
  }
  if (faults != 0) atomic_and(status, ~faults);
}
