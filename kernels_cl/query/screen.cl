// A Bloom filter that has all of a key's bits in one word, so that a test is one read.
#ifndef CLRT_QUERY_SCREEN_CL
#define CLRT_QUERY_SCREEN_CL

#include "clrt/join/table/hash.cl"

INLINE uint screen_word(ulong hash, uint words) { return clrt_scale(hash >> 32, words); }

// OpenCL takes a shift modulo 32.
INLINE uint screen_bits(ulong hash) {
  const uint low = (uint)hash;
  return 1u << low | 1u << (low >> 5) | 1u << (low >> 10) | 1u << (low >> 15);
}

#endif
