// What a query learns once about a column of integers. One program serves every type.
#include "clrt/codegen/group.cl"
#include "clrt/columns/column.cl"

// Extended to 64 bits as its sign demands.
ulong integer_at(global const uchar* column, ulong row, uint bytes, uint is_signed) {
  const ulong bits = bytes == 1   ? column[row]
                     : bytes == 2 ? ((global const ushort*)column)[row]
                     : bytes == 4 ? ((global const uint*)column)[row]
                                  : ((global const ulong*)column)[row];
  const uint spare = 64 - 8 * bytes;
  return is_signed ? (ulong)((long)(bits << spare) >> spare) : bits;
}

// Each group takes a chunk. Without a bitmap, it writes the lowest and the highest of its values,
// with the sign bit flipped so that all order as unsigned. With one, which starts clear and covers
// the values from `lowest`, it writes 1 as its highest if a value repeats.
GROUP_KERNEL void inspect_column(global const uchar* column, ulong column_offset, ulong rows,
                                 uint bytes, uint is_signed, VALIDITY(valid), ulong chunk,
                                 ulong lowest, global uint* bitmap, ulong bitmap_offset,
                                 ulong bitmap_size, global ulong* extremes) {
  local ulong lows[GROUP_SIZE];
  local ulong highs[GROUP_SIZE];
  const ulong end = min((get_group_id(0) + 1) * chunk, rows);
  ulong low = ~0ul;
  ulong high = 0;
  for (ulong row = get_group_id(0) * chunk + item(); row < end; row += GROUP_SIZE) {
    if (!IS_VALID(valid, row)) continue;
    ulong value = integer_at(column + column_offset, row, bytes, is_signed);
    if (bitmap) {
      const ulong slot = min(value - lowest, 32 * bitmap_size - 1);
      value = atomic_or(bitmap + bitmap_offset + slot / 32, 1u << slot % 32) >> slot % 32 & 1;
    } else {
      value ^= (ulong)is_signed << 63;
    }
    low = min(low, value);
    high = max(high, value);
  }
  lows[item()] = low;
  highs[item()] = high;
  group_barrier();  // every work-item has written
  if (item() != 0) return;
  for (uint other = 1; other < GROUP_SIZE; ++other) {
    low = min(low, lows[other]);
    high = max(high, highs[other]);
  }
  vstore2((ulong2)(low, high), get_group_id(0), extremes);
}
