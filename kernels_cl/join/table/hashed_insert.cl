// Adds keys to a hashed table that other work-items are filling too.
#ifndef CLRT_JOIN_TABLE_HASHED_INSERT_CL
#define CLRT_JOIN_TABLE_HASHED_INSERT_CL

#include "clrt/join/table/hashed.cl"

#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#else
#define atom_cmpxchg(word, expected, desired) 0  // the host builds only direct tables
#endif

#define EMPTY_SLOT (~0ul)

enum { SLOT_TAKEN = 4 };  // beside the faults of shape.cl: the key has moved on to its next slot

// Returns the word's earlier owner.
INLINE ulong claim_word(Storage storage, ulong word, ulong claimant) {
  if (!storage.is_local)
    return atom_cmpxchg((global ulong*)storage.all + word, EMPTY_SLOT, claimant);
  local ulong* place = (local ulong*)storage.slice + word;
  if (!is_private(storage)) return atom_cmpxchg(place, EMPTY_SLOT, claimant);
  const ulong owner = *place;
  *place = owner == EMPTY_SLOT ? claimant : owner;
  return owner;
}

INLINE void write_word(Storage storage, ulong word, ulong value) {
  if (storage.is_local) {
    ((local ulong*)storage.slice)[word] = value;
  } else {
    ((global ulong*)storage.all)[word] = value;
  }
}

INLINE uint slots_in_bucket(HashedTable table) { return 8 / table.key_bytes; }

INLINE uint home_slot(HashedTable table, Search search) {
  return slots_in_bucket(table) * search.home;
}

// Tries one slot of the key's slice, and returns 0, a fault or SLOT_TAKEN.
//
// A slot is claimed with its row and the low half of its hash. The high half of a 64-bit hash
// follows later and is not safe to read yet, so equal low halves are settled by `column`, which has
// the key of each row.
INLINE uint try_slot(HashedTable table, Search search, uint* slot, ulong key, uint row,
                     global const ulong* column) {
  // A search reads a bucket's slots together, so keys may try them in any order. Fewer collide if
  // they start on both sides.
  const uint per_bucket = slots_in_bucket(table);
  const ulong mirrored = *slot ^ (per_bucket * search.side + (uint)search.hashed % per_bucket);
  const ulong word = 2 * (ulong)search.first + mirrored * (table.key_bytes / 4);
  const ulong owner = claim_word(table.storage, word, upsample(row, (uint)search.hashed));
  if (owner == EMPTY_SLOT) {
    if (table.key_bytes == 8) write_word(table.storage, word + 1, search.hashed >> 32);
    return 0;
  }
  const bool same_half = (uint)owner == (uint)search.hashed;
  if (same_half && (table.key_bytes == 4 || column[owner >> 32] == key)) return KEY_REPEATS;
  *slot = clrt_next_place(*slot, per_bucket * table.slice_size);
  return *slot == home_slot(table, search) ? OUT_OF_ROOM : SLOT_TAKEN;
}

INLINE uint hashed_insert(HashedTable table, ulong key, uint row, global const ulong* column) {
  const Search search = search_for(table, key);
  uint slot = home_slot(table, search);
  uint outcome = SLOT_TAKEN;
  while (outcome == SLOT_TAKEN) outcome = try_slot(table, search, &slot, key, row, column);
  return outcome;
}

#endif
