// Adds BATCH keys to a table at once.
#ifndef CLRT_JOIN_TABLE_INSERT_BATCH_CL
#define CLRT_JOIN_TABLE_INSERT_BATCH_CL

#include "clrt/join/table/hashed_insert.cl"
#include "clrt/join/table/table.cl"

INLINE uint insert_direct(DirectTable table, Key keys[BATCH], uint rows[BATCH], uint count) {
  uint owners = NO_ROW;
  UNROLL
  for (uint i = 0; i < BATCH; ++i) {
    if (i >= count) break;
    if (UNDECIDED && !direct_covers(table, keys[i])) return OUT_OF_ROOM;
    owners &= direct_replace(table, keys[i], rows[i]);
  }
  return owners == NO_ROW ? 0 : KEY_REPEATS;
}

// Each turn tries one slot. A work-item that has placed a key starts on its next one at once, so a
// warp takes as many turns as its unluckiest lane needs in all, and not for each key.
INLINE uint insert_hashed(HashedTable table, Key keys[BATCH], uint rows[BATCH], uint count,
                          global const Key* column) {
  Search search = search_for(table, keys[0]);
  uint slot = home_slot(table, search);
  while (count != 0) {
    const uint outcome =
        try_slot(table, search, &slot, keys[0], rows[0], (global const ulong*)column);
    if (outcome == 0) {
      UNROLL
      for (uint i = 1; i < BATCH; ++i) {
        keys[i - 1] = keys[i];
        rows[i - 1] = rows[i];
      }
      --count;
      search = search_for(table, keys[0]);
      slot = home_slot(table, search);
    } else if (outcome != SLOT_TAKEN) {
      return outcome;
    }
  }
  return 0;
}

INLINE uint insert_chained(ChainedTable table, Key keys[BATCH], uint rows[BATCH], uint count) {
  uint faults = 0;
  UNROLL
  for (uint i = 0; i < BATCH; ++i)
    faults |= i < count ? chained_insert(table, keys[i], rows[i]) : 0;
  return faults;
}

// Inserts the first `count` keys, and returns their faults. `column` has the key of each row.
INLINE uint insert_batch(Table table, Key keys[BATCH], uint rows[BATCH], uint count,
                         global const Key* column) {
  if (CHAINED) return insert_chained(as_chained(table), keys, rows, count);
  if (is_direct(table.shape)) return insert_direct(as_direct(table), keys, rows, count);
  return insert_hashed(as_hashed(table), keys, rows, count, column);
}

#endif
