// The layout for keys in a narrow range whose rows need not be known: one bit for each. A key's
// slot also indexes the arrays of whatever belongs to it.
#ifndef CLRT_JOIN_TABLE_BITMAP_CL
#define CLRT_JOIN_TABLE_BITMAP_CL

#include "clrt/codegen/group.cl"

// Keys outside the range get the slot `size`, whose bit exists and is never set.
INLINE uint bitmap_slot(ulong key, ulong lowest_key, uint size, uint key_bytes) {
  if (key_bytes == 4) return min((uint)key - (uint)lowest_key, size);
  return (uint)min(key - lowest_key, (ulong)size);
}

// `word` is that of the slot. Its read is the caller's, who may have others in flight.
INLINE bool bitmap_find(uint word, uint slot) {
#if CLRT_PTX
  asm("shf.r.wrap.b32 %0, %0, %0, %1;" : "+r"(word) : "r"(slot));  // one instruction, and not three
  return word & 1;
#else
  return word >> slot % 32 & 1;
#endif
}

INLINE void bitmap_insert(global uint* words, uint slot) {
  atomic_or(words + slot / 32, 1u << slot % 32);
}

// Random reads of local memory are several times as fast as those of the first-level cache.
static void copy_bitmap(global const uint* words, uint size, local uint* copy) {
#pragma unroll 8
  for (uint i = item(); i <= size / 32; i += get_local_size(0)) copy[i] = words[i];
}

#endif
