// Adds one key to a table that other work-items are filling too.
#ifndef CLRT_JOIN_INSERT_CL
#define CLRT_JOIN_INSERT_CL

#include "clrt/join/table.cl"

// A slice in the local memory of a group of one has no other writer.
#define ALONE (SLICE_BYTES && GROUP_SIZE == 1)

#if DIRECT

// Returns the bits of the status that this key disproves.
uint insert(TABLE uint4* table, Shape shape, Key key, uint row, global const Key* column) {
  TABLE uint* slot = (TABLE uint*)table + slot_of(shape, key);
  const uint owner = ALONE ? *slot : atomic_xchg(slot, row);
  if (ALONE) *slot = row;
  return owner == NO_ROW ? 0 : NO_REPEATS;
}

#else

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

#define EMPTY (~0ul)
#define SLOTS_IN_BUCKET (8 / KEY_BYTES)

// Returns the slot's earlier owner.
ulong claim(TABLE ulong* slot, ulong claimant) {
  if (!ALONE) return atom_cmpxchg(slot, EMPTY, claimant);
  const ulong owner = *slot;
  *slot = owner == EMPTY ? claimant : owner;
  return owner;
}

// A slot is claimed with its row and the low half of its hash. The high half of a 64-bit hash
// follows later and is not safe to read yet, so equal low halves are settled by the keys in the
// original `column`.
uint insert(TABLE uint4* table, Shape shape, Key key, uint row, global const Key* column) {
  const Search search = search_for(shape, key);
  uint place = search.home;
  do {
    TABLE ulong* bucket = (TABLE ulong*)(table + search.first + place);
    for (uint slot = 0; slot < SLOTS_IN_BUCKET; ++slot) {
      const ulong owner = claim(bucket + slot, upsample(row, (uint)search.hashed));
      if (owner == EMPTY) {
        if (KEY_BYTES == 8) bucket[1] = high_half(search.hashed);
        return 0;
      }
      const bool same_half = (uint)owner == (uint)search.hashed;
      if (same_half && (KEY_BYTES == 4 || column[owner >> 32] == key)) return NO_REPEATS;
    }
    place = clrt_next_place(place, shape.slice_size);
  } while (place != search.home);
  return ALL_FIT;
}

#endif
#endif
