// What the work-items of a group do together. Every work-item must make each call.
#ifndef CLRT_CODEGEN_GROUP_CL
#define CLRT_CODEGEN_GROUP_CL

#include "clrt/codegen/warp.cl"

#define GROUP_KERNEL kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))

// For a function that takes a struct with constant members, or returns one: they must fold away.
#define INLINE static inline __attribute__((always_inline))

// Adds a view's offset to its pointer once. NVIDIA's compiler would add it again for each read.
#if CLRT_PTX
#define SKIP(pointer, offset) \
  pointer += offset;          \
  asm("" : "+l"(pointer))
#else
#define SKIP(pointer, offset) pointer += offset
#endif

// A GPU keeps a work-item's arrays in registers only if the loops over them are unrolled. On a CPU
// the same loops run over a whole tile.
#if GROUP_SIZE > 1 && !defined(KEEPS_LOOPS)
#define UNROLL _Pragma("unroll")
#else
#define UNROLL WARP_STEPS
#endif

// The place in a tile of a work-item's i-th element, where each has `items` of them. A warp owns
// one stretch of the tile, and its lanes touch neighbouring elements at each step.
uint tile_place(uint i, uint items) { return (warp() * items + i) * WARP_SIZE + lane(); }

// The length of the piece that starts at `first`, where `size` is cut into pieces of `length`.
uint piece_length(ulong first, ulong size, uint length) {
  return (uint)min(sub_sat(size, first), (ulong)length);
}

// Atomic updates of local memory, which a group of one can make with plain ones.
uint local_increment(local uint* counter) {
  return GROUP_SIZE == 1 ? (*counter)++ : atomic_inc(counter);
}

uint local_exchange(local uint* word, uint value) {
  if (GROUP_SIZE > 1) return atomic_xchg(word, value);
  const uint earlier = *word;
  *word = value;
  return earlier;
}

void local_set_bit(local uint* bitmap, uint bit) {
  if (GROUP_SIZE == 1) {
    bitmap[bit / 32] |= 1u << bit % 32;
  } else {
    atomic_or(&bitmap[bit / 32], 1u << bit % 32);
  }
}

// Given each warp's sum in its last lane: the sum of the warps before this one, and of them all.
ulong sum_warps(ulong warp_sum, ulong* total, local Scratch* scratch) {
  group_barrier();  // the last call's readers are done
  if (lane() == LAST_LANE) scratch->warps[warp()] = warp_sum;
  group_barrier();
#if CLRT_PTX && WARPS > 8
  const ulong sum = lane() < WARPS ? scratch->warps[lane()] : 0;
  const ulong inclusive = warp_inclusive_sum(sum, scratch);
  *total = warp_read_wide(inclusive, LAST_LANE, scratch);
  return warp_read_wide(inclusive - sum, warp(), scratch);
#else
  ulong before = 0;
  *total = 0;
  for (uint other = 0; other < WARPS; ++other) {
    before = other == warp() ? *total : before;
    *total += scratch->warps[other];
  }
  return before;
#endif
}

// The sum of `value` over the warps before this one, and over the group.
ulong sum_before_warp(ulong value, ulong* total, local Scratch* scratch) {
  return sum_warps(warp_inclusive_sum(value, scratch), total, scratch);
}

// The sum of `value` over the work-items before this one, and over the group.
ulong sum_before_item(ulong value, ulong* total, local Scratch* scratch) {
  const ulong inclusive = warp_inclusive_sum(value, scratch);
  return sum_warps(inclusive, total, scratch) + inclusive - value;
}

ulong group_sum(ulong value, local Scratch* scratch) {
  ulong total;
  sum_before_warp(value, &total, scratch);
  return total;
}

// The first work-item's `value`.
ulong group_broadcast(ulong value, local Scratch* scratch) {
  group_barrier();  // the last call's readers are done
  if (item() == 0) scratch->warps[0] = value;
  group_barrier();
  return scratch->warps[0];
}

// One reading, for the whole group, of a word that other groups may be changing.
uint group_read(global uint* word, local Scratch* scratch) {
#if CLRT_PTX
  return (uint)group_broadcast(item() == 0 ? *(volatile global uint*)word : 0, scratch);
#else
  return (uint)group_broadcast(item() == 0 ? atomic_or(word, 0) : 0, scratch);
#endif
}

// Replaces each count by the sum of those before it. Has a barrier at each end.
void scan_local(local uint* counts, uint size, local Scratch* scratch) {
  const uint share = (size + GROUP_SIZE - 1) / GROUP_SIZE;
  const uint first = item() * share;
  const uint end = min(first + share, size);
  group_barrier();
  uint sum = 0;
  for (uint i = first; i < end; ++i) sum += counts[i];
  ulong total;
  sum = (uint)sum_before_item(sum, &total, scratch);
  for (uint i = first; i < end; ++i) {
    const uint count = counts[i];
    counts[i] = sum;
    sum += count;
  }
  group_barrier();
}

#endif
