// A table maps distinct keys to rows. Each layout is a small value with `find` and `insert`, so a
// kernel may use any number of tables: see direct.cl and hashed.cl. This is what they share.
//
// Keys come as ulong, with `key_bytes` saying whether 4 or 8 of their bytes count. That member, and
// the flags, are constants wherever speed matters, and every test of them folds away.
//
// A slot is empty while its row is NO_ROW. So no key is reserved, and filling with ones clears.
// A table larger than the cache is cut into slices, so that a kernel can work on a copy of one in
// local memory, where random access is far cheaper.
#ifndef CLRT_JOIN_TABLE_SHAPE_CL
#define CLRT_JOIN_TABLE_SHAPE_CL

#include "clrt/codegen/group.cl"
#include "clrt/columns/column.cl"

// The numbers that the host chooses for each table.
typedef struct {
  ulong origin;     // comes off each key first: a direct table's lowest key, or a hash's seed
  uint slice_size;  // in slots if direct, and then a power of two unless there is one slice
  ushort slices;
  ushort direct;
} Shape;

// Where a table lies: all of it in global memory, or one slice in local memory.
typedef struct {
  global uint4* all;
  local uint4* slice;
  ulong is_local;  // NVIDIA's compiler may keep a struct that has padding in memory
} Storage;

INLINE Storage in_global(global const void* table) {
  const Storage storage = {(global uint4*)table, 0, false};
  return storage;
}

INLINE Storage in_local(local uint4* slice) {
  const Storage storage = {0, slice, true};
  return storage;
}

INLINE uint read_word(Storage storage, ulong word) {
  return storage.is_local ? ((local uint*)storage.slice)[word] : ((global uint*)storage.all)[word];
}

INLINE void write_word(Storage storage, ulong word, uint value) {
  if (storage.is_local) {
    ((local uint*)storage.slice)[word] = value;
  } else {
    ((global uint*)storage.all)[word] = value;
  }
}

// Whether this work-item is the only writer, and needs no atomics.
INLINE bool is_private(Storage storage) { return storage.is_local && GROUP_SIZE == 1; }

// Why an insertion fails. It gives 0 if it does not.
enum { KEY_REPEATS = 1, OUT_OF_ROOM = 2 };

#endif
