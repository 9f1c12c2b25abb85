// Lookups in the table where it lies.
#include "clrt/join/probe/find_batch.cl"
#include "clrt/join/probe/pairs.cl"
#include "clrt/join/table/tails.cl"

// Writes the row of each key in a tile's tail, or NO_ROW, at the key's place in `found`, which may
// be `keys` itself.
GROUP_KERNEL void look_up_tails(global const Key* keys, ulong keys_offset, ulong keys_size,
                                global const ushort* restrict tails, ulong tails_offset, uint tile,
                                uint pieces, global const uint4* restrict table, Shape shape,
                                global uint* found) {
  const Piece piece = piece_of_tail(tails + tails_offset, keys_size, tile, pieces);
  keys += keys_offset + piece.first_row;
  found += piece.first_row;
  for (uint place = piece.begin + tile_place(0, BATCH); place - lane() < piece.end;
       place += GROUP_SIZE * BATCH) {
    Key batch[BATCH];
    uint rows[BATCH];
    const uint present = load_batch(keys, place, piece.end, batch);
    find_batch(whole_table(table, shape), batch, present, rows);
    UNROLL
    for (uint i = 0; i < BATCH; ++i) {
      if (present >> i & 1) found[place + i * WARP_SIZE] = rows[i];
    }
  }
}

// The whole probe, for pairs that need no order. Each group looks up one tile. The host need not
// have read the build's report: the shape comes from there, and a failed build finds nothing.
GROUP_KERNEL void probe_in_one_pass(global const Key* restrict keys, ulong keys_offset,
                                    ulong keys_size, global const uint4* restrict table,
                                    global const Report* report, ulong report_offset, uint keep,
                                    global uint* pairs, ulong pairs_offset, OUTPUT) {
  local Scratch scratch;
  const bool sound = report[report_offset].unseen_faults == FAULTLESS;
  if (!sound && (CLRT_PTX || GROUP_SIZE == 1)) return;  // PoCL miscompiles a return before barriers
  const Shape shape = report[report_offset].shape;
  const ulong first = get_group_id(0) * TILE;
  const uint length = sound ? piece_length(first, keys_size, TILE) : 0;
  keys += keys_offset + first;

  uint row[ITEMS];
  UNROLL
  for (uint i = 0; i < ITEMS; i += BATCH) {
    Key batch[BATCH];
    const uint present = load_batch(keys, tile_place(i, ITEMS), length, batch);
    find_batch(whole_table(table, shape), batch, present, row + i);
  }

  ulong total;
  uint cursor = pairs_before_warp(row, length, keep, &total, &scratch);
  cursor += reserve_pairs(pairs + pairs_offset, (uint)total, &scratch);
  write_pairs(row, length, keep, cursor, (uint)total, THE_OUTPUT, &scratch);
}
