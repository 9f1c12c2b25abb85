// Looks up BATCH keys at once, so that their random reads are in flight together.
#ifndef CLRT_JOIN_PROBE_FIND_BATCH_CL
#define CLRT_JOIN_PROBE_FIND_BATCH_CL

#include "clrt/join/table/table.cl"
#include "clrt/primitives/key.cl"

INLINE void find_direct(DirectTable table, const Key keys[BATCH], uint present, uint rows[BATCH]) {
  UNROLL
  for (uint i = 0; i < BATCH; ++i) {
    const bool inside = (present >> i & 1) && direct_covers(table, keys[i]);
    rows[i] = inside ? direct_read(table, keys[i]) : NO_ROW;
  }
}

// A CPU cannot predict where a search ends. So the searches take each step together, and a mask,
// not a branch, tells which go on.
INLINE void find_in_steps(HashedTable table, const Key keys[BATCH], uint present,
                          uint rows[BATCH]) {
  Key hashed[BATCH];
  uint home[BATCH];
  for (uint i = 0; i < BATCH; ++i) {
    const Search search = search_for(table, keys[i]);
    hashed[i] = search.hashed;
    home[i] = search.first + (search.home ^ search.side);
  }
  // It keeps more prefetches in flight than loads. In the loop above they would bar vector code.
  for (uint i = 0; i < BATCH; ++i) prefetch_line(table.storage.all + home[i]);

  uint open = present;
  for (uint i = 0; i < BATCH; ++i) {
    const uint4 bucket = table.storage.all[home[i]];
    rows[i] = clrt_row_in(bucket, hashed[i], KEY_BYTES) | ((present >> i & 1) - 1);
    open &= ~((uint)clrt_ends_search(bucket, hashed[i], KEY_BYTES) << i);
  }
  for (ulong step = 1; open != 0 && step < table.slice_size; ++step) {
    for (uint rest = open; rest != 0; rest &= rest - 1) {
      const uint i = 31 - clz(rest & -rest);
      const Search search = search_for(table, keys[i]);
      const ulong place = search.home + step;  // it wraps round at the slice's end
      const uint4 bucket = bucket_at(table, search, (uint)min(place, place - table.slice_size));
      rows[i] = clrt_row_in(bucket, search.hashed, KEY_BYTES);
      open &= ~((uint)clrt_ends_search(bucket, search.hashed, KEY_BYTES) << i);
    }
  }
}

INLINE void find_hashed(HashedTable table, const Key keys[BATCH], uint present, uint rows[BATCH]) {
#if CLRT_PTX
  if (WHOLE) {
    UNROLL
    for (uint i = 0; i < BATCH; ++i) {
      const uint row = hashed_find_in_pairs(table, keys[i]);
      rows[i] = present >> i & 1 ? row : NO_ROW;
    }
    return;
  }
#endif
  if (GROUP_SIZE == 1 && !table.storage.is_local) {
    find_in_steps(table, keys, present, rows);
    return;
  }
  Search search[BATCH];
  uint4 bucket[BATCH];
  UNROLL
  for (uint i = 0; i < BATCH; ++i) {
    search[i] = search_for(table, keys[i]);
    bucket[i] = present >> i & 1 ? bucket_at(table, search[i], search[i].home) : (uint4)NO_ROW;
  }
  UNROLL
  for (uint i = 0; i < BATCH; ++i) {
    rows[i] = finish_search(table, search[i], search[i].home, bucket[i]);
  }
}

INLINE void find_chained(ChainedTable table, const Key keys[BATCH], uint present,
                         uint rows[BATCH]) {
  UNROLL
  for (uint i = 0; i < BATCH; ++i)
    rows[i] = present >> i & 1 ? chained_head(table, keys[i]) : CHAIN_END;
  UNROLL
  for (uint i = 0; i < BATCH; ++i) rows[i] = chained_find_from(table, keys[i], rows[i]);
}

// Bit i of `present` says whether keys[i] is a key. The others get NO_ROW. In a WHOLE table, every
// lane of the warp must make the call.
INLINE void find_batch(Table table, const Key keys[BATCH], uint present, uint rows[BATCH]) {
  if (CHAINED) {
    find_chained(as_chained(table), keys, present, rows);
  } else if (is_direct(table.shape)) {
    find_direct(as_direct(table), keys, present, rows);
  } else {
    find_hashed(as_hashed(table), keys, present, rows);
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
