// What the kernels that insert keys in their own order share. Setting: BATCH.
#include "clrt/join/table/insert_batch.cl"
#include "clrt/join/table/tails.cl"
#include "clrt/primitives/key.cl"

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

INLINE uint insert_piece(Table table, global const Key* keys, global const ushort* origins,
                         Piece piece, global const Key* column) {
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
    faults = insert_batch(table, batch, rows, count, column);
  }
  return faults;
}
