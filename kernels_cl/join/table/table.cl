// A map from distinct keys to rows, in one of two layouts. A slot is empty while its row is NO_ROW,
// so no key is reserved, and filling the table with ones clears it.
//
//   direct   uint rows[slices][slice_size], indexed by the key's distance from the lowest key.
//   hashed   uint4 buckets[slices][slice_size], about half full at most, probed linearly within a
//            slice. One 16-byte load reads a bucket: {hash, row, hash, row} for 32-bit keys, and
//            {low half, row, high half, unused} for 64-bit ones. The hash is a bijection, so equal
//            hashes are equal keys.
//
// A table of one slice is WHOLE, as any is that fits the cache. With SLICE_BYTES, a kernel works on
// a copy of one slice in local memory, where random access is far cheaper than in the cache.
//
// Kernels are compiled for DIRECT or for hashed tables; or for an UNDECIDED one, whose build
// chooses on the device (see build.cl).
#ifndef CLRT_JOIN_TABLE_CL
#define CLRT_JOIN_TABLE_CL

#include "clrt/codegen/group.cl"
#include "clrt/columns/column.cl"
#include "clrt/join/table/hash.cl"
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
  uint slice_size;  // in a direct table of several slices, a power of two
  ushort slices;
  ushort direct;
} Shape;

bool is_direct(Shape shape) { return UNDECIDED ? shape.direct : DIRECT; }

// What a build leaves behind the table. It starts as all ones, like the table.
typedef struct {
  Shape shape;
  uint status;
  // 0, for a probe that does not wait for the host to read this. Its atomics get their own line.
  ulong pairs __attribute__((aligned(128)));
} Report;

// Bits of the status, which the build clears as it disproves them.
enum { NO_REPEATS = 1, ALL_FIT = 2 };
#define SOUND (~0u)

// Of a direct table. Past its end for a key that is outside it.
Key slot_of(Shape shape, Key key) { return key - (Key)shape.lowest_key; }
bool has_slot(Shape shape, Key key) {
  return slot_of(shape, key) < shape.slices * shape.slice_size;
}

Key hash(Key key) { return KEY_BYTES == 4 ? clrt_hash32(key) : clrt_hash64(key); }
uint high_half(Key hashed) { return (uint)(hashed >> (8 * KEY_BYTES - 32)); }

typedef struct {
  Key hashed;
  uint first;  // the first bucket of the key's slice
  uint home;   // the place in the slice where the search starts
  uint twist;
} Search;

Search search_for(Shape shape, Key key) {
  const Key hashed = hash(key);
  const uint slices = WHOLE ? 1 : shape.slices;
  const uint slice = SLICE_BYTES ? 0 : clrt_slice_of(high_half(hashed), slices);
  const uint place = clrt_place_in_slice(high_half(hashed), slices, shape.slice_size);
  const uint twist = clrt_twist(place, WHOLE);
  const Search search = {hashed, slice * shape.slice_size, place ^ twist, twist};
  return search;
}

uint bucket_at(Search search, uint place) { return search.first + (place ^ search.twist); }

uint slice_of(Shape shape, Key key) {
  if (!DIRECT) return clrt_slice_of(high_half(hash(key)), shape.slices);
  return (uint)min(slot_of(shape, key) >> (31 - clz(shape.slice_size)), (Key)(shape.slices - 1));
}

// The shape of what a kernel's TABLE pointer reaches.
Shape shape_in_reach(Shape shape, uint slice) {
  const Shape one_slice = {shape.lowest_key + slice * shape.slice_size, shape.slice_size, 1, true};
  return DIRECT && SLICE_BYTES ? one_slice : shape;
}

uint vectors_in_slice(Shape shape) {
  return is_direct(shape) ? (shape.slice_size + 3) / 4 : shape.slice_size;
}

#endif
