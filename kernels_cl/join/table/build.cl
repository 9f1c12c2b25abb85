#include "clrt/join/table/insert.cl"
#include "clrt/join/table/tails.cl"

#define SAMPLED_KEYS 32

// To learn the keys' range, the host would have to wait for about as long as an UNDECIDED table
// takes to build. Instead, every work-item looks at the same few keys. If their range fits the
// table's memory with a margin, the table is direct. Should a key fall outside, the host builds a
// hashed one.
Shape decide(Shape hashed, global const Key* column, uint size) {
  if (!UNDECIDED) return hashed;
  long lowest = 0;  // from the first key, so that signed and unsigned keys are alike
  long highest = 0;
  UNROLL
  for (uint i = 0; i < SAMPLED_KEYS; ++i) {
    const Key ahead = column[size - 1 - (ulong)size * i / SAMPLED_KEYS] - column[0];
    const long distance = KEY_BYTES == 4 ? (int)ahead : (long)ahead;
    lowest = min(lowest, distance);
    highest = max(highest, distance);
  }
  const uint slots = 4 * hashed.slice_size;
  if ((ulong)highest - (ulong)lowest >= slots - slots / 5) return hashed;
  const uint width = highest - lowest + 1;
  const uint margin = min(max(width, size), slots - width) / 2;
  const Shape direct = {(Key)(column[0] + lowest - margin), width + 2 * margin, 1, true};
  return direct;
}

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
                                    global uint4* table, Shape planned, global Report* report,
                                    ulong report_offset) {
  local Scratch scratch;
  local uint4 reach[SLICE_BYTES / sizeof(uint4)];
  keys += keys_offset;
  const Shape shape = decide(planned, keys, keys_size);
  for (uint i = item(); i < vectors_in_slice(shape); i += GROUP_SIZE) reach[i] = NO_ROW;
  group_barrier();
  const Piece all = {0, 0, (uint)keys_size};
  const uint faults = insert_piece(reach, shape, keys, 0, all, keys);

  // The two faults are counted in the halves of one sum, after which the table is complete.
  const ulong counts = group_sum(upsample(faults & ALL_FIT, faults & NO_REPEATS), &scratch);
  const uint any_faults = (counts >> 32 ? ALL_FIT : 0) | ((uint)counts ? NO_REPEATS : 0);
  for (uint i = item(); i < vectors_in_slice(shape); i += GROUP_SIZE) table[i] = reach[i];
  if (item() == 0) report[report_offset] = (Report){shape, ~any_faults, 0};
}

#else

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
  if (get_global_id(0) == 0) {
    report->shape = shape;
    report->pairs = 0;
  }
  Piece piece = piece_of_tail(tails + tails_offset, keys_size, tile, pieces);
  piece.end = group_read(&report->status, &scratch) == SOUND ? piece.end : 0;
  const uint faults = insert_piece(table, shape, keys + keys_offset, origins, piece, column);
  if (faults != 0) atomic_and(&report->status, ~faults);
}

#endif
