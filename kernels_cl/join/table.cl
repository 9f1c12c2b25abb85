// A map from distinct keys to rows, in one of two layouts. A slot is empty while its row is NO_ROW,
// so no key is reserved, and filling the table with ones clears it.
//
//   DIRECT   uint rows[slices][slice_size], indexed by the key's distance from the lowest key.
//   hashed   uint4 buckets[slices][slice_size], about half full at most, probed linearly within a
//            slice. One 16-byte load reads a bucket: {hash, row, hash, row} for 32-bit keys, and
//            {low half, row, high half, unused} for 64-bit ones. The hash is a bijection, so equal
//            hashes are equal keys.
//
// A table that fits the cache is one slice. With SLICE_BYTES, a kernel works on a copy of one slice
// in local memory, where random access is far cheaper than in the cache.
#ifndef CLRT_JOIN_TABLE_CL
#define CLRT_JOIN_TABLE_CL

#include "clrt/join/hash.cl"
#include "clrt/primitives/column.cl"
#include "clrt/primitives/group.cl"
#include "clrt/primitives/key.cl"

#ifndef SLICE_BYTES
#define SLICE_BYTES 0
#endif

#if SLICE_BYTES
#define TABLE local
#else
#define TABLE global
#endif

typedef struct {
  ulong lowest_key;
  uint slices;
  uint slice_size;  // in a direct table of several slices, a power of two
} Shape;

// Bits that a build clears in its status word, which starts as all ones like the table.
enum { NO_REPEATS = 1, ALL_FIT = 2 };

#if DIRECT

// Past the table for a key that is outside it.
Key slot_of(Shape shape, Key key) { return key - (Key)shape.lowest_key; }

uint slice_of(Shape shape, Key key) {
  return (uint)min(slot_of(shape, key) >> (31 - clz(shape.slice_size)), (Key)(shape.slices - 1));
}

// The shape of what a kernel's TABLE pointer reaches.
Shape shape_in_reach(Shape shape, uint slice) {
  const Shape one_slice = {shape.lowest_key + slice * shape.slice_size, 1, shape.slice_size};
  return SLICE_BYTES ? one_slice : shape;
}

#else

Key hash(Key key) { return KEY_BYTES == 4 ? clrt_hash32(key) : clrt_hash64(key); }
uint high_half(Key hashed) { return (uint)(hashed >> (8 * KEY_BYTES - 32)); }
uint slice_of(Shape shape, Key key) { return clrt_slice_of(high_half(hash(key)), shape.slices); }
Shape shape_in_reach(Shape shape, uint slice) { return shape; }

typedef struct {
  Key hashed;
  uint first;  // the first bucket of the key's slice
  uint home;   // where in the slice the search starts
} Search;

Search search_for(Shape shape, Key key) {
  const Key hashed = hash(key);
  const uint slice = SLICE_BYTES ? 0 : clrt_slice_of(high_half(hashed), shape.slices);
  const Search search = {hashed, slice * shape.slice_size,
                         clrt_place_in_slice(high_half(hashed), shape.slices, shape.slice_size)};
  return search;
}

#endif

uint vectors_in_slice(Shape shape) {
  return DIRECT ? (shape.slice_size + 3) / 4 : shape.slice_size;
}

#endif
