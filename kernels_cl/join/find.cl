// Looks up BATCH keys at once. A lookup is one random read, so speed is the number in flight.
#ifndef CLRT_JOIN_FIND_CL
#define CLRT_JOIN_FIND_CL

#include "clrt/join/table.cl"

#if DIRECT

// Bit i of `wanted` says whether keys[i] is a key. The others get NO_ROW.
void find_batch(global const uint* restrict table, Shape shape, const Key keys[BATCH], uint wanted,
                uint rows[BATCH]) {
  UNROLL
  for (uint i = 0; i < BATCH; ++i) {
    const Key slot = slot_of(shape, keys[i]);
    rows[i] = (wanted >> i & 1) && slot < shape.size ? table[slot] : NO_ROW;
  }
}

#else

uint row_in(uint4 bucket, Key hashed) {
#if KEY_BYTES == 4
  return bucket.x == hashed ? bucket.y : bucket.z == hashed ? bucket.w : NO_ROW;
#else
  return upsample(bucket.z, bucket.x) == hashed ? bucket.y : NO_ROW;
#endif
}

bool has_room(uint4 bucket) { return (KEY_BYTES == 4 ? bucket.w : bucket.y) == NO_ROW; }

// Each round reads one bucket for every key that is still wanted, so that keys which have to look
// further wait for memory together. The table always has room somewhere, which ends every search.
void find_batch(global const uint* restrict table, Shape shape, const Key keys[BATCH], uint wanted,
                uint rows[BATCH]) {
  global const uint4* buckets = (global const uint4*)table;
  Key hashed[BATCH];
  uint at[BATCH];
  UNROLL
  for (uint i = 0; i < BATCH; ++i) {
    hashed[i] = hash(keys[i]);
    at[i] = home_bucket(shape, hashed[i]);
    rows[i] = NO_ROW;
  }
  while (wanted) {
    uint4 bucket[BATCH];
    UNROLL
    for (uint i = 0; i < BATCH; ++i) {
      if (wanted >> i & 1) bucket[i] = buckets[at[i]];
    }
    UNROLL
    for (uint i = 0; i < BATCH; ++i) {
      if (wanted >> i & 1) {
        rows[i] = row_in(bucket[i], hashed[i]);
        at[i] = next_bucket(shape, at[i]);
        if (rows[i] != NO_ROW || has_room(bucket[i])) wanted ^= 1u << i;
      }
    }
  }
}

#endif
#endif
