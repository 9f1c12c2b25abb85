// The table of one of the join's own kernels, which are compiled for it. Settings:
//
//   Key         uint or ulong
//   DIRECT      its layout, unless it is
//   UNDECIDED   planned as hashed, but its build may choose otherwise (see build.cl)
//   WHOLE       it has one slice
//   CHAINED     if not 0, that is its layout, with room for so many keys in each bucket
#ifndef CLRT_JOIN_TABLE_TABLE_CL
#define CLRT_JOIN_TABLE_TABLE_CL

#include "clrt/join/table/chained.cl"
#include "clrt/join/table/direct.cl"
#include "clrt/join/table/hashed.cl"

typedef struct {
  Storage storage;
  Shape shape;
} Table;

INLINE Table whole_table(global const uint4* memory, Shape shape) {
  const Table table = {in_global(memory), shape};
  return table;
}

INLINE Table slice_of_table(local uint4* copy, Shape shape, uint slice) {
  const Shape direct = {shape.origin + slice * shape.slice_size, shape.slice_size, 1, true};
  const Table table = {in_local(copy), DIRECT ? direct : shape};
  return table;
}

INLINE bool is_direct(Shape shape) { return UNDECIDED ? shape.direct : DIRECT; }

INLINE DirectTable as_direct(Table table) {
  const Shape shape = table.shape;
  return direct_table(table.storage, shape.origin, shape.slices * shape.slice_size, sizeof(Key));
}

INLINE HashedTable as_hashed(Table table) {
  const Shape shape = table.shape;
  return hashed_table(table.storage, shape.origin, shape.slice_size, shape.slices, sizeof(Key),
                      WHOLE);
}

INLINE ChainedTable as_chained(Table table) {
  const ChainedTable chained = {as_hashed(table), CHAINED};
  return chained;
}

// These two are for a table of several slices.
INLINE Search search_in_slices(Shape shape, Key key) {
  return search_among(key, sizeof(Key), shape.origin, shape.slices, shape.slice_size, false);
}

INLINE uint slice_of(Shape shape, Key key) {
  if (!DIRECT) return search_in_slices(shape, key).slice;
  const Key slot = key - (Key)shape.origin;
  return (uint)min(slot >> (31 - clz(shape.slice_size)), (Key)(shape.slices - 1));
}

uint vectors_in_slice(Shape shape) {
  if (CHAINED) return chained_vectors(as_chained(whole_table(0, shape)));
  return is_direct(shape) ? (shape.slice_size + 3) / 4 : shape.slice_size;
}

// What a build leaves behind the table. It starts as all ones, like the table.
typedef struct {
  Shape shape;
  uint unseen_faults;  // the build clears the bit of each fault that it meets
  // 0, for a probe that does not wait for the host to read this. Its atomics get their own line.
  ulong pairs __attribute__((aligned(128)));
} Report;

#define FAULTLESS (~0u)

INLINE void start_report(global Report* report, Shape shape) {
  report->shape = shape;
  report->pairs = 0;
}

#endif
