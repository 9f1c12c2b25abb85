// An element is WIDTH of Unit, the widest integer that divides it. Rows from `limit` on, NO_ROW
// among them, are not in the source, and give units of `missing`.
#include "clrt/codegen/group.cl"
#include "clrt/columns/column.cl"

#define ITEMS (TILE / GROUP_SIZE)

// Each group writes TILE units. All of a work-item's scattered reads are in flight together.
GROUP_KERNEL void gather_elements(global const Unit* restrict source, ulong source_offset,
                                  uint limit, global const uint* restrict rows, ulong rows_offset,
                                  ulong rows_size, int missing, global Unit* restrict result) {
  source += source_offset;
  rows += rows_offset;
  const ulong first = get_group_id(0) * TILE + item();
  const ulong end = rows_size * WIDTH;
  uint row[ITEMS];
  Unit value[ITEMS];
  UNROLL
  for (uint i = 0; i < ITEMS; ++i) {
    const ulong unit = first + i * GROUP_SIZE;
    row[i] = unit < end ? rows[unit / WIDTH] : NO_ROW;
  }
  UNROLL
  for (uint i = 0; i < ITEMS; ++i) {
    const ulong unit = first + i * GROUP_SIZE;
    value[i] = row[i] < limit ? source[(ulong)row[i] * WIDTH + unit % WIDTH] : (Unit)missing;
  }
  UNROLL
  for (uint i = 0; i < ITEMS; ++i) {
    const ulong unit = first + i * GROUP_SIZE;
    if (unit < end) result[unit] = value[i];
  }
}

// Each group writes the bits of TILE rows, and each work-item whole bytes of them.
GROUP_KERNEL void gather_validity(VALIDITY(valid), uint limit, global const uint* restrict rows,
                                  ulong rows_offset, ulong rows_size,
                                  global uchar* restrict result) {
  rows += rows_offset;
  const ulong first = get_group_id(0) * TILE;
  const ulong end = first + piece_length(first, rows_size, TILE);
  for (ulong place = first + 8 * item(); place < end; place += 8 * GROUP_SIZE) {
    uint bits = 0;
    UNROLL
    for (uint i = 0; i < 8; ++i) {
      const uint row = place + i < end ? rows[place + i] : NO_ROW;
      bits |= (uint)(row < limit && IS_VALID(valid, row)) << i;
    }
    result[place / 8] = (uchar)bits;
  }
}
