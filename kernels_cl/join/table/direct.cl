// The layout for keys in a narrow range: uint rows[slots], by the key's distance from the lowest.
#ifndef CLRT_JOIN_TABLE_DIRECT_CL
#define CLRT_JOIN_TABLE_DIRECT_CL

#include "clrt/join/table/shape.cl"

typedef struct {
  Storage storage;
  ulong lowest_key;
  uint slots;
  uint key_bytes;
} DirectTable;

INLINE DirectTable direct_table(Storage storage, ulong lowest_key, uint slots, uint key_bytes) {
  const DirectTable table = {storage, lowest_key, slots, key_bytes};
  return table;
}

// Past the end for a key outside the table.
INLINE ulong direct_slot(DirectTable table, ulong key) {
  return table.key_bytes == 4 ? (uint)key - (uint)table.lowest_key : key - table.lowest_key;
}

INLINE bool direct_covers(DirectTable table, ulong key) {
  return direct_slot(table, key) < table.slots;
}

// The row of a key that the table covers, or NO_ROW.
INLINE uint direct_read(DirectTable table, ulong key) {
  return read_word(table.storage, direct_slot(table, key));
}

INLINE uint direct_find(DirectTable table, ulong key) {
  return direct_covers(table, key) ? direct_read(table, key) : NO_ROW;
}

// Gives a key that the table covers its row, and returns the row that it had.
INLINE uint direct_replace(DirectTable table, ulong key, uint row) {
  const ulong slot = direct_slot(table, key);
  if (!table.storage.is_local) return atomic_xchg((global uint*)table.storage.all + slot, row);
  return local_exchange((local uint*)table.storage.slice + slot, row);
}

INLINE uint direct_insert(DirectTable table, ulong key, uint row) {
  if (!direct_covers(table, key)) return OUT_OF_ROOM;
  return direct_replace(table, key, row) == NO_ROW ? 0 : KEY_REPEATS;
}

#endif
