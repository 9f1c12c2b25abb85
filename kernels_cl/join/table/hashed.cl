// The layout for any keys: uint4 buckets[slices][slice_size], about half full at most, and searched
// linearly within a slice. One 16-byte load reads a bucket:
//
//   32-bit keys   {hash, row, hash, row}
//   64-bit keys   {low half of the hash, row, high half, unused}
//
// The hash is a bijection, so equal hashes are equal keys.
#ifndef CLRT_JOIN_TABLE_HASHED_CL
#define CLRT_JOIN_TABLE_HASHED_CL

#include "clrt/join/table/hash.cl"
#include "clrt/join/table/shape.cl"

typedef struct {
  Storage storage;
  ulong seed;
  uint slice_size;
  uint slices;
  uint key_bytes;
  uint whole;  // it has one slice, as any table has that fits the cache
} HashedTable;

INLINE HashedTable hashed_table(Storage storage, ulong seed, uint slice_size, uint slices,
                                uint key_bytes, bool whole) {
  const HashedTable table = {storage, seed, slice_size, whole ? 1 : slices, key_bytes, whole};
  return table;
}

// The way of one key through the buckets.
typedef struct {
  ulong hashed;
  uint slice;
  uint first;  // the slice's first bucket
  uint home;   // the place in the slice where the search starts
  uint side;   // see clrt_sector_side
} Search;

// This needs only the table's numbers, so keys can be placed before there is a table.
INLINE Search search_among(ulong key, uint key_bytes, ulong seed, uint slices, uint slice_size,
                           bool whole) {
  const bool narrow = key_bytes == 4;
  const ulong hashed = narrow ? clrt_hash32((uint)key - (uint)seed) : clrt_hash64(key - seed);
  const uint fraction = (uint)(narrow ? hashed : hashed >> 32);
  const uint slice = clrt_slice_of(fraction, slices);
  const uint place = clrt_place_in_slice(fraction, slices, slice_size);
  const uint side = clrt_sector_side(place, whole);
  const Search search = {hashed, slice, slice * slice_size, place ^ side, side};
  return search;
}

// It ascends with the key's home, whatever the table's size.
INLINE uint hashed_position(ulong key, ulong seed, uint key_bytes) {
  return search_among(key, key_bytes, seed, 1, UINT_MAX, false).home;
}

INLINE Search search_for(HashedTable table, ulong key) {
  Search search =
      search_among(key, table.key_bytes, table.seed, table.slices, table.slice_size, table.whole);
  if (table.storage.is_local) search.first = 0;
  return search;
}

INLINE uint4 bucket_at(HashedTable table, Search search, uint place) {
  const uint index = search.first + (place ^ search.side);
  return table.storage.is_local ? table.storage.slice[index] : table.storage.all[index];
}

// Goes on from the `bucket` at `place`. The home bucket settles about nine searches in ten.
INLINE uint finish_search(HashedTable table, Search search, uint place, uint4 bucket) {
  while (!clrt_ends_search(bucket, search.hashed, table.key_bytes)) {
    place = clrt_next_place(place, table.slice_size);
    bucket = bucket_at(table, search, place);
    if (place == search.home) break;  // the slice is full
  }
  return clrt_row_in(bucket, search.hashed, table.key_bytes);
}

// A lookup is one random read, so speed is the number in flight. A caller with several keys reads
// all their home buckets first.
INLINE uint4 hashed_home(HashedTable table, ulong key) {
  const Search search = search_for(table, key);
  return bucket_at(table, search, search.home);
}

INLINE uint hashed_find_from(HashedTable table, ulong key, uint4 home) {
  const Search search = search_for(table, key);
  return finish_search(table, search, search.home, home);
}

// The key's row, or NO_ROW.
INLINE uint hashed_find(HashedTable table, ulong key) {
  return hashed_find_from(table, key, hashed_home(table, key));
}

#if CLRT_PTX

INLINE uint from_neighbour(uint value) { return warp_read(value, lane() ^ 1, 0); }

// The same in a whole table, where every lane of the warp makes the call. The cache's random reads
// are limited by their number, not by their size. So two lanes load the halves of each one's home
// sector together, as one read, which settles two thirds of the searches that a bucket would leave.
INLINE uint hashed_find_in_pairs(HashedTable table, ulong key) {
  const uint bytes = table.key_bytes;
  const bool odd = lane() & 1;
  const Search own = search_for(table, key);
  const Search other = search_for(
      table, bytes == 4 ? from_neighbour((uint)key) : warp_read_wide(key, lane() ^ 1, 0));
  const uint4 for_even = table.storage.all[(odd ? other.home : own.home) + odd];
  const uint4 for_odd = table.storage.all[(odd ? own.home : other.home) + odd];
  const uint4 kept = odd ? for_odd : for_even;
  const uint4 lent = odd ? for_even : for_odd;

  const uint row =
      clrt_row_in(kept, own.hashed, bytes) & from_neighbour(clrt_row_in(lent, other.hashed, bytes));
  const bool ends = clrt_ends_search(kept, own.hashed, bytes) |
                    from_neighbour(clrt_ends_search(lent, other.hashed, bytes));
  // Where `kept` does not end the search, this goes on from the next sector.
  return ends ? row : finish_search(table, own, own.home + 1, kept);
}

#endif

#endif
