// Looks up BATCH keys at once. A lookup is one random read, so speed is the number in flight.
#ifndef CLRT_JOIN_FIND_CL
#define CLRT_JOIN_FIND_CL

#include "clrt/join/table/table.cl"

void find_direct(TABLE const uint* restrict table, Shape shape, const Key keys[BATCH], uint present,
                 uint rows[BATCH]) {
  UNROLL
  for (uint i = 0; i < BATCH; ++i) {
    const bool inside = (present >> i & 1) && has_slot(shape, keys[i]);
    rows[i] = inside ? table[slot_of(shape, keys[i])] : NO_ROW;
  }
}

// Goes on from the `bucket` at `place`. The home bucket settles about nine searches in ten.
uint finish_search(TABLE const uint4* restrict table, Shape shape, Search search, uint place,
                   uint4 bucket) {
  while (!clrt_ends_search(bucket, search.hashed, KEY_BYTES)) {
    place = clrt_next_place(place, shape.slice_size);
    bucket = table[bucket_at(search, place)];
    if (place == search.home) break;  // the slice is full
  }
  return clrt_row_in(bucket, search.hashed, KEY_BYTES);
}

#if CLRT_PTX && WHOLE

uint from_neighbour(uint value) { return warp_read(value, lane() ^ 1, 0); }

Key key_of_neighbour(Key key) {
  return KEY_BYTES == 4 ? from_neighbour(key) : warp_read_wide(key, lane() ^ 1, 0);
}

// The cache's random reads are limited by their number, not by their size. So two lanes load
// the halves of each one's home sector together, as one read, which settles two thirds of the
// searches that the home bucket would leave.
void find_hashed(global const uint4* restrict table, Shape shape, const Key keys[BATCH],
                 uint present, uint rows[BATCH]) {
  const bool odd = lane() & 1;
  UNROLL
  for (uint i = 0; i < BATCH; ++i) {
    const Search own = search_for(shape, keys[i]);
    const Search other = search_for(shape, key_of_neighbour(keys[i]));
    const uint4 for_even = table[(odd ? other.home : own.home) + odd];
    const uint4 for_odd = table[(odd ? own.home : other.home) + odd];
    const uint4 kept = odd ? for_odd : for_even;
    const uint4 lent = odd ? for_even : for_odd;

    uint row = clrt_row_in(kept, own.hashed, KEY_BYTES) &
               from_neighbour(clrt_row_in(lent, other.hashed, KEY_BYTES));
    const bool ends = clrt_ends_search(kept, own.hashed, KEY_BYTES) |
                      from_neighbour(clrt_ends_search(lent, other.hashed, KEY_BYTES));
    // `kept` does not end the search, so this goes on from the next sector.
    if (!ends) row = finish_search(table, shape, own, own.home + 1, kept);
    rows[i] = present >> i & 1 ? row : NO_ROW;
  }
}

#elif GROUP_SIZE == 1 && !SLICE_BYTES

// A CPU keeps more prefetches in flight than loads.
void find_hashed(global const uint4* restrict table, Shape shape, const Key keys[BATCH],
                 uint present, uint rows[BATCH]) {
  Search search[BATCH];
  for (uint i = 0; i < BATCH; ++i) {
    search[i] = search_for(shape, keys[i]);
    prefetch_line(table + search[i].first + search[i].home);
  }
  for (uint i = 0; i < BATCH; ++i) {
    const uint4 bucket = table[bucket_at(search[i], search[i].home)];
    const uint row = finish_search(table, shape, search[i], search[i].home, bucket);
    rows[i] = present >> i & 1 ? row : NO_ROW;
  }
}

#else

void find_hashed(TABLE const uint4* restrict table, Shape shape, const Key keys[BATCH],
                 uint present, uint rows[BATCH]) {
  Search search[BATCH];
  uint4 bucket[BATCH];
  UNROLL
  for (uint i = 0; i < BATCH; ++i) {
    search[i] = search_for(shape, keys[i]);
    bucket[i] = present >> i & 1 ? table[bucket_at(search[i], search[i].home)] : (uint4)NO_ROW;
  }
  UNROLL
  for (uint i = 0; i < BATCH; ++i) {
    rows[i] = finish_search(table, shape, search[i], search[i].home, bucket[i]);
  }
}

#endif

// Bit i of `present` says whether keys[i] is a key. The others get NO_ROW. In a WHOLE table, every
// lane of the warp must make the call.
void find_batch(TABLE const uint4* table, Shape shape, const Key keys[BATCH], uint present,
                uint rows[BATCH]) {
  if (is_direct(shape)) {
    find_direct((TABLE const uint*)table, shape, keys, present, rows);
  } else {
    find_hashed(table, shape, keys, present, rows);
  }
}

// Loads keys[first], keys[first + WARP_SIZE], and so on, and returns a bit for each before `end`.
uint load_batch(global const Key* keys, uint first, uint end, Key batch[BATCH]) {
  if (GROUP_SIZE == 1) {  // a CPU does not fetch ahead of masked loads by itself
    for (uint i = 0; i < BATCH; i += 64 / KEY_BYTES) prefetch_line(keys + first + 8 * BATCH + i);
  }
  uint present = 0;
  UNROLL
  for (uint i = 0; i < BATCH; ++i) {
    const uint place = first + i * WARP_SIZE;
    batch[i] = place < end ? load_key_once(keys + place) : 0;
    present |= (uint)(place < end) << i;
  }
  return present;
}

#endif
