// Adds BATCH keys to a table that other work-items are filling too.
#ifndef CLRT_JOIN_INSERT_CL
#define CLRT_JOIN_INSERT_CL

#include "clrt/join/table/table.cl"

// A slice in the local memory of a group of one has no other writer.
#define ALONE (SLICE_BYTES && GROUP_SIZE == 1)

uint insert_direct(TABLE uint* table, Shape shape, Key keys[BATCH], uint rows[BATCH], uint count) {
  uint owners = NO_ROW;
  UNROLL
  for (uint i = 0; i < BATCH; ++i) {
    if (i >= count) break;
    if (UNDECIDED && !has_slot(shape, keys[i])) return ALL_FIT;
    TABLE uint* slot = table + slot_of(shape, keys[i]);
    owners &= ALONE ? *slot : atomic_xchg(slot, rows[i]);
    if (ALONE) *slot = rows[i];
  }
  return owners == NO_ROW ? 0 : NO_REPEATS;
}

#if !DIRECT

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

// A search reads a bucket's slots together, so keys may try them in any order. Fewer collide if
// they start on both sides.
uint slot_twist(Search search) {
  return SLOTS_IN_BUCKET * search.twist + (uint)search.hashed % SLOTS_IN_BUCKET;
}

// Each turn tries one slot. A work-item that has placed a key starts on its next one at once, so a
// warp takes as many turns as its unluckiest lane needs in all, and not for each key.
//
// A slot is claimed with its row and the low half of its hash. The high half of a 64-bit hash
// follows later and is not safe to read yet, so equal low halves are settled by the keys in the
// original `column`.
uint insert_hashed(TABLE uint4* table, Shape shape, Key keys[BATCH], uint rows[BATCH], uint count,
                   global const Key* column) {
  const uint slots = SLOTS_IN_BUCKET * shape.slice_size;
  Search search = search_for(shape, keys[0]);
  uint slot = SLOTS_IN_BUCKET * search.home;
  while (count != 0) {
    const ulong twisted = slot ^ slot_twist(search);
    TABLE ulong* words = (TABLE ulong*)(table + search.first) + twisted * (KEY_BYTES / 4);
    const ulong owner = claim(words, upsample(rows[0], (uint)search.hashed));
    if (owner == EMPTY) {
      if (KEY_BYTES == 8) words[1] = high_half(search.hashed);
      UNROLL
      for (uint i = 1; i < BATCH; ++i) {
        keys[i - 1] = keys[i];
        rows[i - 1] = rows[i];
      }
      --count;
      search = search_for(shape, keys[0]);
      slot = SLOTS_IN_BUCKET * search.home;
    } else {
      const bool same_half = (uint)owner == (uint)search.hashed;
      if (same_half && (KEY_BYTES == 4 || column[owner >> 32] == keys[0])) return NO_REPEATS;
      slot = clrt_next_place(slot, slots);
      if (slot == SLOTS_IN_BUCKET * search.home) return ALL_FIT;
    }
  }
  return 0;
}

#endif

// Inserts the first `count` keys, and returns the bits of the status that they disprove.
uint insert_batch(TABLE uint4* table, Shape shape, Key keys[BATCH], uint rows[BATCH], uint count,
                  global const Key* column) {
#if !DIRECT
  if (!is_direct(shape)) return insert_hashed(table, shape, keys, rows, count, column);
#endif
  return insert_direct((TABLE uint*)table, shape, keys, rows, count);
}

#endif
