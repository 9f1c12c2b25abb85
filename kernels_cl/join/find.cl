// Looks up BATCH keys at once. A lookup is one random read, so speed is the number in flight.
#ifndef CLRT_JOIN_FIND_CL
#define CLRT_JOIN_FIND_CL

#include "clrt/join/table.cl"

#if DIRECT

// Bit i of `present` says whether keys[i] is a key. The others get NO_ROW.
void find_batch(TABLE const uint4* restrict table, Shape shape, const Key keys[BATCH], uint present,
                uint rows[BATCH]) {
  UNROLL
  for (uint i = 0; i < BATCH; ++i) {
    const Key slot = slot_of(shape, keys[i]);
    const bool inside = (present >> i & 1) && slot < shape.slices * shape.slice_size;
    rows[i] = inside ? ((TABLE const uint*)table)[slot] : NO_ROW;
  }
}

#else

// Goes on from the home `bucket`, which settles about nine searches in ten.
uint finish_search(TABLE const uint4* restrict table, Shape shape, Search search, uint4 bucket) {
  uint place = search.home;
  while (!clrt_ends_search(bucket, search.hashed, KEY_BYTES)) {
    place = clrt_next_place(place, shape.slice_size);
    bucket = table[search.first + place];
    if (place == search.home) break;  // the slice is full
  }
  return clrt_row_in(bucket, search.hashed, KEY_BYTES);
}

void find_batch(TABLE const uint4* restrict table, Shape shape, const Key keys[BATCH], uint present,
                uint rows[BATCH]) {
  Search search[BATCH];
#if GROUP_SIZE == 1 && !SLICE_BYTES
  // A CPU keeps more prefetches in flight than loads.
  for (uint i = 0; i < BATCH; ++i) {
    search[i] = search_for(shape, keys[i]);
    prefetch_line(table + search[i].first + search[i].home);
  }
  for (uint i = 0; i < BATCH; ++i) {
    const uint row =
        finish_search(table, shape, search[i], table[search[i].first + search[i].home]);
    rows[i] = present >> i & 1 ? row : NO_ROW;
  }
#else
  uint4 bucket[BATCH];
  UNROLL
  for (uint i = 0; i < BATCH; ++i) {
    search[i] = search_for(shape, keys[i]);
    bucket[i] = present >> i & 1 ? table[search[i].first + search[i].home] : (uint4)NO_ROW;
  }
  UNROLL
  for (uint i = 0; i < BATCH; ++i) rows[i] = finish_search(table, shape, search[i], bucket[i]);
#endif
}

#endif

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
