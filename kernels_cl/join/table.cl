// A map from distinct keys to rows, in one of two layouts. A slot is empty while its row is NO_ROW,
// so no key is reserved, and filling the table with ones clears it.
//
//   DIRECT   uint rows[size], indexed by the key's distance from the lowest key.
//   hashed   uint4 buckets[size], at most half full, probed linearly. One 16-byte load reads a
//            bucket: {hash, row, hash, row} for 32-bit keys, {low half, row, high half, unused} for
//            64-bit ones. The hash is a bijection, so equal hashes are equal keys.
//
// In both, a key's position is a 32-bit fraction that grows with its address in the table.
#ifndef CLRT_JOIN_TABLE_CL
#define CLRT_JOIN_TABLE_CL

#include "clrt/primitives/group.cl"
#include "clrt/primitives/key.cl"

#define NO_ROW 0xffffffffu

typedef struct {
  ulong lowest_key;
  uint size;
  uint spacing;  // between the positions of neighbouring keys in a direct table
} Shape;

#if DIRECT

// `size` or more for a key outside the table.
Key slot_of(Shape shape, Key key) { return key - (Key)shape.lowest_key; }

uint position_of(Shape shape, Key key) {
  return (uint)min(slot_of(shape, key), (Key)shape.size) * shape.spacing;
}

#else

// The finalisers of MurmurHash3, which Austin Appleby placed in the public domain.
Key hash(Key key) {
#if KEY_BYTES == 4
  key = (key ^ key >> 16) * 0x85ebca6bu;
  key = (key ^ key >> 13) * 0xc2b2ae35u;
  return key ^ key >> 16;
#else
  key = (key ^ key >> 33) * 0xff51afd7ed558ccdul;
  key = (key ^ key >> 33) * 0xc4ceb9fe1a85ec53ul;
  return key ^ key >> 33;
#endif
}

uint high_half(Key hashed) { return (uint)(hashed >> (8 * KEY_BYTES - 32)); }
uint position_of(Shape shape, Key key) { return high_half(hash(key)); }
uint home_bucket(Shape shape, Key hashed) { return mul_hi(high_half(hashed), shape.size); }
uint next_bucket(Shape shape, uint bucket) { return bucket + 1 < shape.size ? bucket + 1 : 0; }

#endif
#endif
