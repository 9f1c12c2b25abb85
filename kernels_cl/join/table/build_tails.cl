#include "clrt/join/table/build.cl"

// Inserts each tile's tail into the table where it lies. `keys`, `origins` and `tails` are `column`
// as partition.cl leaves it; or `keys` is the column, and the other two are null.
GROUP_KERNEL void insert_tails(global const Key* keys, ulong keys_offset, ulong keys_size,
                               global const ushort* restrict origins,
                               global const ushort* restrict tails, ulong tails_offset, uint tile,
                               uint pieces, global const Key* column, ulong column_offset,
                               global uint4* table, Shape planned, global Report* report,
                               ulong report_offset) {
  local Scratch scratch;
  report += report_offset;
  column += column_offset;
  const Shape shape = decide(planned, column, keys_size);
  if (get_global_id(0) == 0) start_report(report, shape);
  Piece piece = piece_of_tail(tails + tails_offset, keys_size, tile, pieces);
  piece.end = group_read(&report->unseen_faults, &scratch) == FAULTLESS ? piece.end : 0;
  const uint faults =
      insert_piece(whole_table(table, shape), keys + keys_offset, origins, piece, column);
  if (faults != 0) atomic_and(&report->unseen_faults, ~faults);
}
