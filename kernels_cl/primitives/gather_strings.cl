// Gathers strings: measure each, sum the lengths, then copy by position in the result, so that one
// huge string is shared out like many short ones. Offset is int or long.
//
// Prefix sums take 32-bit counts, so each length is written as `parts` of them: one, unless the
// source passes 4 GiB.
#include "clrt/codegen/group.cl"
#include "clrt/columns/column.cl"

// Each group owns TILE rows. Nulls, and rows from `limit` on, are empty.
GROUP_KERNEL void measure_strings(global const Offset* restrict offsets, ulong offsets_offset,
                                  uint limit, global const char* bytes, ulong bytes_offset,
                                  ulong bytes_size, VALIDITY(valid),
                                  global const uint* restrict rows, ulong rows_offset,
                                  ulong rows_size, uint parts, global Offset* restrict origins,
                                  global uint* restrict lengths) {
  offsets += offsets_offset;
  rows += rows_offset;
  const ulong first = get_group_id(0) * TILE;
  const ulong end = first + piece_length(first, rows_size, TILE);
  for (ulong place = first + item(); place < end; place += GROUP_SIZE) {
    const uint row = rows[place];
    String string = {bytes, 0};
    if (row < limit && IS_VALID(valid, row)) {
      string = string_between(offsets[row], offsets[row + 1], bytes, bytes_size);
    }
    origins[place] = (Offset)(string.bytes - bytes);
    for (ulong part = 0; part < parts; ++part) {
      lengths[place * parts + part] = piece_length(part * UINT_MAX, string.size, UINT_MAX);
    }
  }
}

GROUP_KERNEL void write_offsets(global const ulong* restrict sums, uint parts, ulong size,
                                global Offset* restrict offsets) {
  const ulong first = get_group_id(0) * TILE;
  const ulong end = first + piece_length(first, size, TILE);
  for (ulong i = first + item(); i < end; i += GROUP_SIZE) offsets[i] = (Offset)sums[i * parts];
}

// The string that holds byte `position`: `from` or a later one. The search gallops, since that is
// usually near, but may lie past any number of empty strings.
ulong string_holding(Offset position, global const Offset* offsets, ulong from, ulong strings) {
  ulong step = 1;
  for (; from + step < strings && offsets[from + step] <= position; step *= 2) from += step;
  for (step /= 2; step > 0; step /= 2) {
    if (from + step < strings && offsets[from + step] <= position) from += step;
  }
  return from;
}

// Each group writes TILE words of eight bytes.
GROUP_KERNEL void copy_strings(global const uchar* restrict bytes, ulong bytes_offset,
                               global const Offset* restrict origins,
                               global const Offset* restrict offsets, ulong strings,
                               global uchar8* restrict result) {
  bytes += bytes_offset;
  const ulong size = offsets[strings];
  const ulong first = get_group_id(0) * TILE;
  const ulong end = first + piece_length(first, (size + 7) / 8, TILE);
  ulong string = 0;
  Offset string_end = 0;
  Offset shift = 0;  // from a position in the result to that in the source
  for (ulong word = first + item(); word < end; word += GROUP_SIZE) {
    Offset from[8];
#if CLRT_PTX
#pragma unroll
#elif GROUP_SIZE > 1
#pragma unroll 1  // Intel's compiler for GPUs crashes on eight copies of the search
#endif
    for (uint i = 0; i < 8; ++i) {
      const Offset position = (Offset)min(8 * word + i, size - 1);
      if (position >= string_end) {
        string = string_holding(position, offsets, string, strings);
        string_end = offsets[string + 1];
        shift = origins[string] - offsets[string];
      }
      from[i] = position + shift;
    }
    result[word] = (uchar8)(bytes[from[0]], bytes[from[1]], bytes[from[2]], bytes[from[3]],
                            bytes[from[4]], bytes[from[5]], bytes[from[6]], bytes[from[7]]);
  }
}
