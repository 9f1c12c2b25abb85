// Adds keys to a hashed table that other work-items are filling too.
#ifndef CLRT_JOIN_TABLE_HASHED_INSERT_CL
#define CLRT_JOIN_TABLE_HASHED_INSERT_CL

#include "clrt/join/table/hashed.cl"

enum { SLOT_TAKEN = 4 };  // beside the faults of shape.cl: the key has moved on to its next slot

// Both forms of claim_slot take the slot that starts at `word`, and leave the row and the low half
// of the hash in it. They return 0, KEY_REPEATS or SLOT_TAKEN.
#if CLRT_INT64_ATOMICS

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

#define EMPTY_SLOT (~0ul)

// Returns the pair's earlier owner.
INLINE ulong claim_pair(Storage storage, ulong pair, ulong claimant) {
  if (!storage.is_local)
    return atom_cmpxchg((global ulong*)storage.all + pair, EMPTY_SLOT, claimant);
  local ulong* place = (local ulong*)storage.slice + pair;
  if (!is_private(storage)) return atom_cmpxchg(place, EMPTY_SLOT, claimant);
  const ulong owner = *place;
  *place = owner == EMPTY_SLOT ? claimant : owner;
  return owner;
}

// The high half of a 64-bit hash is not safe to read yet, so `column` settles equal low halves.
INLINE uint claim_slot(HashedTable table, ulong word, uint low_half, ulong key, uint row,
                       global const ulong* column) {
  const ulong owner = claim_pair(table.storage, word / 2, upsample(row, low_half));
  if (owner == EMPTY_SLOT) return 0;
  const bool same = (uint)owner == low_half && (table.key_bytes == 4 || column[owner >> 32] == key);
  return same ? KEY_REPEATS : SLOT_TAKEN;
}

#else

// Only the row is claimed. No part of the hash is safe to read yet, so `column` settles each
// meeting.
INLINE uint claim_slot(HashedTable table, ulong word, uint low_half, ulong key, uint row,
                       global const ulong* column) {
  const Storage storage = table.storage;
  const uint owner = storage.is_local
                         ? atomic_cmpxchg((local uint*)storage.slice + word + 1, NO_ROW, row)
                         : atomic_cmpxchg((global uint*)storage.all + word + 1, NO_ROW, row);
  if (owner == NO_ROW) {
    write_word(storage, word, low_half);
    return 0;
  }
  const bool same = table.key_bytes == 4 ? ((global const uint*)column)[owner] == (uint)key
                                         : column[owner] == key;
  return same ? KEY_REPEATS : SLOT_TAKEN;
}

#endif

INLINE uint slots_in_bucket(HashedTable table) { return 8 / table.key_bytes; }

INLINE uint home_slot(HashedTable table, Search search) {
  return slots_in_bucket(table) * search.home;
}

// Tries one slot of the key's slice, and returns 0, a fault or SLOT_TAKEN.
// `column` has the key of each row, in the table's width.
INLINE uint try_slot(HashedTable table, Search search, uint* slot, ulong key, uint row,
                     global const ulong* column) {
  // A search reads a bucket's slots together, so keys may try them in any order. Fewer collide if
  // they start on both sides.
  const uint per_bucket = slots_in_bucket(table);
  const ulong mirrored = *slot ^ (per_bucket * search.side + (uint)search.hashed % per_bucket);
  const ulong word = 4 * (ulong)search.first + mirrored * (table.key_bytes / 2);
  const uint outcome = claim_slot(table, word, (uint)search.hashed, key, row, column);
  if (outcome == 0 && table.key_bytes == 8) {
    write_word(table.storage, word + 2, (uint)(search.hashed >> 32));
  }
  if (outcome != SLOT_TAKEN) return outcome;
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
