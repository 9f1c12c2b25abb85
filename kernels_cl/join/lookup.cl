// Lets your own kernels probe a lookup table. Pass them the buffer from LookupTable::for_kernels.
//
//     kernel void count_matches(global const uint* table, global const int* keys, ...) {
//       const clrt_matches matches = clrt_find(table, keys[get_global_id(0)]);
//       for (uint i = 0; i < matches.count; ++i) use(clrt_matched_row(matches, i));
//     }
//
// Those three names are yours to use, and so is CLRT_NO_ROW, which is clrt::no_row. Every other
// name here is the library's, and may change.
#ifndef CLRT_JOIN_LOOKUP_CL
#define CLRT_JOIN_LOOKUP_CL

#include "clrt/join/table/hash.cl"

// The build rows with one key. Only `count` is yours to read.
typedef struct {
  uint count;
  uint only_row;
  global const uint* rows;
} clrt_matches;

// The buffer starts with this, and goes on with the table (see table/shape.cl), and its groups if
// it has any.
typedef struct {
  ulong origin;
  uint slice_size;
  ushort slices;
  ushort direct;
  ulong offsets;  // where in the buffer, or 0
  ulong rows;
  uint key_bytes;
  uint spare_bits;  // that the column's type has fewer than 64
  uint is_signed;
  uint unused[5];  // so that the buckets start a sector
} clrt_table_header;

uint clrt_find_entry(global const clrt_table_header* header, ulong key) {
  global const uint4* table = (global const uint4*)(header + 1);
  const bool wide = header->key_bytes == 8;
  key -= header->origin;
  if (header->direct) {
    const ulong slot = wide ? key : (uint)key;
    const bool inside = slot < header->slices * header->slice_size;
    return inside ? ((global const uint*)table)[slot] : CLRT_NO_ROW;
  }
  const ulong hashed = wide ? clrt_hash64(key) : clrt_hash32((uint)key);
  const uint fraction = (uint)(wide ? hashed >> 32 : hashed);
  table += clrt_slice_of(fraction, header->slices) * header->slice_size;
  uint place = clrt_place_in_slice(fraction, header->slices, header->slice_size);
  const uint side = clrt_sector_side(place, header->slices == 1);
  place ^= side;
  for (uint step = 0; step < header->slice_size; ++step) {
    const uint4 bucket = table[place ^ side];
    if (clrt_ends_search(bucket, hashed, header->key_bytes)) {
      return clrt_row_in(bucket, hashed, header->key_bytes);
    }
    place = clrt_next_place(place, header->slice_size);
  }
  return CLRT_NO_ROW;
}

// A key that the table's type cannot hold matches nothing. A ulong converts to `key` and back.
clrt_matches clrt_find(global const uint* table, long key) {
  global const clrt_table_header* header = (global const clrt_table_header*)table;
  const ulong raised = (ulong)key << header->spare_bits;
  const ulong bits = raised >> header->spare_bits;
  const bool fits = key == (header->is_signed ? (long)raised >> header->spare_bits : (long)bits);
  const uint entry = fits ? clrt_find_entry(header, bits) : CLRT_NO_ROW;

  clrt_matches matches = {entry != CLRT_NO_ROW, entry, 0};
  if (entry != CLRT_NO_ROW && header->offsets != 0) {
    global const uint* offsets = table + header->offsets + entry;
    matches.count = offsets[1] - offsets[0];
    matches.rows = table + header->rows + offsets[0];
  }
  return matches;
}

// The i-th lowest of them, for i below `count`.
uint clrt_matched_row(clrt_matches matches, uint i) {
  return matches.rows ? matches.rows[i] : matches.only_row;
}

#endif
