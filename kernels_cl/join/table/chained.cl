// The layout for keys that are only looked up slice by slice, by the join's own kernels. A
// dependent read costs little in local memory, so a slice's keys stand densely, in the order in
// which they came, and a bucket is a chain through them. A key takes less room than in hashed.cl,
// and an insertion is one exchange. A slice is:
//
//   uint heads[buckets]  a link to each bucket's latest key
//   uint links[room]     to the key before
//   uint rows[room]
//   uint lows[room]      for 64-bit keys only: the low half of the hash
//   uint last_place      that the build has given out
//
// A link has a key's place in its low half and a tag in its high half, so a search passes other
// keys without reading them. The tag is bits 16 to 31 of the hash, counted from the top. A table
// has 2^16 buckets or more, so hashes in one bucket that agree in those agree in the bits above.
#ifndef CLRT_JOIN_TABLE_CHAINED_CL
#define CLRT_JOIN_TABLE_CHAINED_CL

#include "clrt/join/table/hashed.cl"

#define CHAIN_END (~0u)

typedef struct {
  HashedTable hashed;    // whose buckets are the heads
  ulong keys_in_bucket;  // on average, when the room is full
} ChainedTable;

INLINE uint chain_room(ChainedTable table) {
  return table.keys_in_bucket * table.hashed.slice_size;
}

// The word of a slice at which each array starts.
INLINE uint links_word(ChainedTable table) { return table.hashed.slice_size; }
INLINE uint rows_word(ChainedTable table) { return links_word(table) + chain_room(table); }
INLINE uint lows_word(ChainedTable table) { return rows_word(table) + chain_room(table); }
INLINE uint last_place_word(ChainedTable table) {
  return lows_word(table) + (table.hashed.key_bytes == 8 ? chain_room(table) : 0);
}

INLINE uint chained_vectors(ChainedTable table) { return last_place_word(table) / 4 + 1; }

INLINE uint chained_read(ChainedTable table, uint slice, uint word) {
  const Storage storage = table.hashed.storage;
  return read_word(storage, word + (storage.is_local ? 0 : 4ul * slice * chained_vectors(table)));
}

INLINE uint place_of(uint link) { return link & 0xffff; }

INLINE uint tag_of(ChainedTable table, Search search) {
  return (uint)(search.hashed >> (8 * table.hashed.key_bytes - 32)) & 0xffff;
}

// What a tag leaves open of a hash: of the key that a link leads to, and of one that is sought.
INLINE uint low_at(ChainedTable table, uint slice, uint link) {
  if (table.hashed.key_bytes == 4) return 0;
  return chained_read(table, slice, lows_word(table) + place_of(link));
}

INLINE uint low_of(ChainedTable table, Search search) {
  return table.hashed.key_bytes == 4 ? 0 : (uint)search.hashed;
}

// The first link from this one on that leads to a key with these bits, or CHAIN_END.
INLINE uint follow_chain(ChainedTable table, uint slice, uint link, uint tag, uint low) {
  while (link != CHAIN_END && (link >> 16 != tag || low_at(table, slice, link) != low))
    link = chained_read(table, slice, links_word(table) + place_of(link));
  return link;
}

// As in hashed.cl, a caller with several keys reads all their heads first.
INLINE uint chained_head(ChainedTable table, ulong key) {
  const Search search = search_for(table.hashed, key);
  return chained_read(table, search.slice, search.home);
}

// The key's row, or NO_ROW.
INLINE uint chained_find_from(ChainedTable table, ulong key, uint head) {
  const Search search = search_for(table.hashed, key);
  const uint link =
      follow_chain(table, search.slice, head, tag_of(table, search), low_of(table, search));
  if (link == CHAIN_END) return NO_ROW;
  return chained_read(table, search.slice, rows_word(table) + place_of(link));
}

// The rest is for a slice in local memory. An insertion does not see that its key repeats, since
// the chain behind it may be unfinished.
INLINE uint chained_insert(ChainedTable table, ulong key, uint row) {
  local uint* words = (local uint*)table.hashed.storage.slice;
  const uint place = local_increment(words + last_place_word(table)) + 1;  // it starts as all ones
  if (place >= chain_room(table)) return OUT_OF_ROOM;
  const Search search = search_for(table.hashed, key);
  const uint link = tag_of(table, search) << 16 | place;
  words[links_word(table) + place] = local_exchange(words + search.home, link);
  words[rows_word(table) + place] = row;
  if (table.hashed.key_bytes == 8) words[lows_word(table) + place] = low_of(table, search);
  return 0;
}

// Once all keys are in: KEY_REPEATS if the one that this word links to comes again down its chain.
INLINE uint check_link(ChainedTable table, uint word) {
  const uint link = chained_read(table, 0, word);
  if (link == CHAIN_END) return 0;
  const uint next = chained_read(table, 0, links_word(table) + place_of(link));
  const uint low = low_at(table, 0, link);
  return follow_chain(table, 0, next, link >> 16, low) == CHAIN_END ? 0 : KEY_REPEATS;
}

#endif
