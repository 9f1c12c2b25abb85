// Sums, minima and maxima across a warp, a group and a tile. The settings are the types Element and
// Total, which is unsigned for a sum of integers, and OPERATION, EXCLUSIVE and ITEMS.
#ifndef CLRT_PRIMITIVES_COMBINE_CL
#define CLRT_PRIMITIVES_COMBINE_CL

#include "clrt/codegen/group.cl"

enum { SUM, MIN, MAX };  // as clrt::Reduction
#define IS_FLOAT ((Total)0.5f != 0)
#define IS_SIGNED ((Total)-1 < 0)
#define TILE (GROUP_SIZE * ITEMS)

// NaN is above every number.
Total combine(Total earlier, Total later) {
  if (OPERATION == SUM) return earlier + later;
  if (OPERATION == MIN) return later < earlier || earlier != earlier ? later : earlier;
  return later > earlier || later != later ? later : earlier;
}

Total identity(void) {
  if (OPERATION == SUM) return 0;
  if (IS_FLOAT) return (Total)(OPERATION == MIN ? NAN : -INFINITY);
  const ulong highest = ~0ul >> (64 - 8 * sizeof(Total) + IS_SIGNED);
  return (Total)(OPERATION == MIN ? highest : ~highest);
}

typedef union {
  ulong bits;
  Total total;
} Word;

ulong bits_of(Total total) {
  Word word = {0};
  word.total = total;
  return word.bits;
}

Total total_of(ulong bits) {
  const Word word = {bits};
  return word.total;
}

Total warp_read_total(Total value, uint source, local Scratch* scratch) {
  return total_of(sizeof(Total) == 8 ? warp_read_wide(bits_of(value), source, scratch)
                                     : warp_read((uint)bits_of(value), source, scratch));
}

// Of this lane and those before it.
Total warp_combine(Total value, local Scratch* scratch) {
  WARP_STEPS
  for (uint distance = 1; distance < WARP_SIZE; distance *= 2) {
    const Total earlier = warp_read_total(value, (lane() - distance) % WARP_SIZE, scratch);
    value = lane() >= distance ? combine(earlier, value) : value;
  }
  return value;
}

// Given each warp's total in its last lane: that of the warps before this one, and of them `all`.
Total combine_warps(Total warp_total, Total* all, local Scratch* scratch) {
  group_barrier();  // the last call's readers are done
  if (lane() == LAST_LANE) scratch->warps[warp()] = bits_of(warp_total);
  group_barrier();
  Total before = identity();
  *all = identity();
  for (uint other = 0; other < WARPS; ++other) {
    before = other == warp() ? *all : before;
    *all = combine(*all, total_of(scratch->warps[other]));
  }
  return before;
}

Total group_combine(Total value, local Scratch* scratch) {
  Total all;
  combine_warps(warp_combine(value, scratch), &all, scratch);
  return all;
}

// A work-item's share of a tile's scan. Each result lacks what lies before the item's warp.
typedef struct {
  Total results[ITEMS];
  Total before_warp;
  Total total;
} ScannedTile;

INLINE void scan_tile(global const Element* values, uint length, ScannedTile* tile,
                      local Scratch* scratch) {
  UNROLL
  for (uint i = 0; i < ITEMS; ++i) {
    const uint place = tile_place(i, ITEMS);
    tile->results[i] = place < length ? (Total)values[place] : identity();
  }
  Total so_far = identity();
  UNROLL
  for (uint i = 0; i < ITEMS; ++i) {
    const Total inclusive = combine(so_far, warp_combine(tile->results[i], scratch));
    if (EXCLUSIVE) {
      const Total previous = warp_read_total(inclusive, (lane() - 1) % WARP_SIZE, scratch);
      tile->results[i] = lane() == 0 ? so_far : previous;
    } else {
      tile->results[i] = inclusive;
    }
    so_far = warp_read_total(inclusive, LAST_LANE, scratch);
  }
  tile->before_warp = combine_warps(so_far, &tile->total, scratch);
}

// A work-item writes only the places that it has read, so `results` may be the values.
INLINE void write_tile(const ScannedTile* tile, Total before_tile, global Total* results,
                       uint length) {
  const Total before = combine(before_tile, tile->before_warp);
  UNROLL
  for (uint i = 0; i < ITEMS; ++i) {
    const uint place = tile_place(i, ITEMS);
    if (place < length) results[place] = combine(before, tile->results[i]);
  }
}

#endif
