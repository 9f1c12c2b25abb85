// Finds the rows of the k first keys, by a radix select. The k-th key, the bound, is settled a byte
// at a time from the top: `count_candidates` counts the next byte of the keys that agree with the
// bound so far, and `choose_digit` finds the one under which the k-th lies. Each group owns a
// chunk.
#include "clrt/primitives/radix.cl"

#define ITEMS 8

// It starts as zeros.
typedef struct {
  ulong bound;
  uint below;  // keys that are known to come before the bound
  uint counts[DIGITS];
} Search;

GROUP_KERNEL void count_candidates(global const Key* restrict keys, ulong keys_offset,
                                   ulong keys_size, uint chunk, Radix radix, uint shift,
                                   global Search* search) {
  local uint histogram[DIGITS];
  const ulong first = get_group_id(0) * chunk;
  const uint length = piece_length(first, keys_size, chunk);
  const Key settled = (Key)search->bound >> shift;
  keys += keys_offset + first;

  for (uint digit = item(); digit < DIGITS; digit += GROUP_SIZE) histogram[digit] = 0;
  group_barrier();
#pragma unroll 8
  for (uint i = item(); i < length; i += GROUP_SIZE) {
    const Key digit = (radix_of(keys[i], radix) >> shift) - settled;
    if (digit < DIGITS) local_increment(&histogram[digit]);
  }
  group_barrier();
  for (uint digit = item(); digit < DIGITS; digit += GROUP_SIZE) {
    if (histogram[digit] != 0) atomic_add(&search->counts[digit], histogram[digit]);
  }
}

// For one group. It leaves the counts at zero.
GROUP_KERNEL void choose_digit(uint k, uint shift, global Search* search) {
  local Scratch scratch;
  local uint starts[DIGITS + 1];
  for (uint digit = item(); digit <= DIGITS; digit += GROUP_SIZE) {
    starts[digit] = digit < DIGITS ? search->counts[digit] : 0;
  }
  const uint wanted = k - search->below;
  barrier(CLK_GLOBAL_MEM_FENCE);  // all have read that before one changes it
  scan_local(starts, DIGITS + 1, &scratch);
  for (uint digit = item(); digit < DIGITS; digit += GROUP_SIZE) {
    search->counts[digit] = 0;
    if (starts[digit] < wanted && wanted <= starts[digit + 1]) {
      search->bound |= (ulong)digit << shift;
      search->below = k - wanted + starts[digit];
    }
  }
}

// Two counts in one word: 1 for a key before the bound, and 2^32 for one that equals it.
ulong side_of(Key key, Radix radix, Key bound) {
  const Key own = radix_of(key, radix);
  return upsample((uint)(own == bound), (uint)(own < bound));
}

// `counts` has each chunk's keys before the bound, and then each chunk's that equal it.
GROUP_KERNEL void count_sides(global const Key* restrict keys, ulong keys_offset, ulong keys_size,
                              uint chunk, Radix radix, global const Search* search,
                              global uint* counts) {
  local Scratch scratch;
  const ulong first = get_group_id(0) * chunk;
  const uint length = piece_length(first, keys_size, chunk);
  const Key bound = (Key)search->bound;
  keys += keys_offset + first;

  ulong sides = 0;
#pragma unroll 8
  for (uint i = item(); i < length; i += GROUP_SIZE) sides += side_of(keys[i], radix, bound);
  sides = group_sum(sides, &scratch);
  if (item() == 0) {
    counts[get_group_id(0)] = (uint)sides;
    counts[get_num_groups(0) + get_group_id(0)] = (uint)(sides >> 32);
  }
}

// Writes the rows before the bound, and then as many that equal it as make k; both in row order.
GROUP_KERNEL void list_first_rows(global const Key* restrict keys, ulong keys_offset,
                                  ulong keys_size, uint chunk, Radix radix,
                                  global const Search* search, global const ulong* starts, uint k,
                                  global uint* rows) {
  local Scratch scratch;
  const ulong first = get_group_id(0) * chunk;
  const uint length = piece_length(first, keys_size, chunk);
  const Key bound = (Key)search->bound;
  keys += keys_offset + first;

  ulong cursors = starts[get_group_id(0)] | starts[get_num_groups(0) + get_group_id(0)] << 32;
  for (uint start = 0; start < length; start += GROUP_SIZE * ITEMS) {
    const uint own = start + item() * ITEMS;
    const uint end = min(own + ITEMS, length);
    ulong sides = 0;
    for (uint i = own; i < end; ++i) sides += side_of(keys[i], radix, bound);
    ulong total;
    ulong places = cursors + sum_before_item(sides, &total, &scratch);
    for (uint i = own; i < end && sides != 0; ++i) {
      const ulong side = side_of(keys[i], radix, bound);
      const uint place = (uint)(side == 1 ? places : places >> 32);
      if (side != 0 && place < k) rows[place] = (uint)first + i;
      places += side;
    }
    cursors += total;
    group_barrier();  // for PoCL, which wants a loop with barriers to end in one
  }
}
