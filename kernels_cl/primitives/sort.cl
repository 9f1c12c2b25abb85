// One pass of a stable radix sort, by one byte of the keys. If HAS_VALUES, each key carries a
// Value. Each group owns one tile. Counts are laid out by digit, then by tile, so that their prefix
// sums are the places where each tile's elements of each digit go.
#include "clrt/codegen/memory.cl"
#include "clrt/primitives/radix.cl"

#define ITEMS (TILE / GROUP_SIZE)

size_t count_index(uint digit) { return digit * get_num_groups(0) + get_group_id(0); }

void load_tile(global const Key* restrict keys, uint length, Key key[ITEMS]) {
  UNROLL
  for (uint i = 0; i < ITEMS; ++i) {
    key[i] = tile_place(i, ITEMS) < length ? keys[tile_place(i, ITEMS)] : 0;
  }
}

void prefetch_tile(global const void* first, uint bytes) {
  for (uint byte = item() * LINE_BYTES; CLRT_PTX && byte < bytes; byte += GROUP_SIZE * LINE_BYTES) {
    prefetch_line((global const char*)first + byte);
  }
}

// What pads the last tile has the highest digit, so that it sorts last.
uint digit_or_last(Key key, uint i, uint length, Radix radix, uint shift) {
  return tile_place(i, ITEMS) < length ? digit_of(key, radix, shift) : DIGITS - 1;
}

// Few keys at a time leave room for more groups, which hide each other's starts and ends.
#define COUNTED_ITEMS 8

GROUP_KERNEL void count_digits(global const Key* restrict keys, ulong keys_offset, ulong keys_size,
                               Radix radix, uint shift, global uint* counts) {
  local uint histogram[DIGITS];
  const uint first = get_group_id(0) * TILE;
  const uint length = piece_length(first, keys_size, TILE);
  SKIP(keys, keys_offset + first);
  for (uint digit = item(); digit < DIGITS; digit += GROUP_SIZE) histogram[digit] = 0;
  group_barrier();
#pragma unroll 1
  for (uint start = item(); start < length; start += COUNTED_ITEMS * GROUP_SIZE) {
    Key key[COUNTED_ITEMS];
    UNROLL
    for (uint i = 0; i < COUNTED_ITEMS; ++i) key[i] = keys[min(start + i * GROUP_SIZE, length - 1)];
    UNROLL
    for (uint i = 0; i < COUNTED_ITEMS; ++i) {
      if (start + i * GROUP_SIZE < length)
        local_increment(&histogram[digit_of(key[i], radix, shift)]);
    }
  }
  group_barrier();
  for (uint digit = item(); digit < DIGITS; digit += GROUP_SIZE) {
    counts[count_index(digit)] = histogram[digit];
  }
}

// The number of earlier elements of this warp with the same digit, which `counts` keeps up with.
uint rank_in_warp(uint digit, local uint* counts, local Scratch* scratch) {
  const uint peers = warp_peers(digit, scratch);
  const uint counted = counts[digit];
  warp_barrier();  // all peers have read the count
  if (lanes_before(peers) == 0) counts[digit] = counted + popcount(peers);
  warp_barrier();  // the next call sees the new one
  return counted + lanes_before(peers);
}

// Sorts the tile in local memory first, so that the elements of one digit leave in one coalesced
// run. Values follow the keys through the same memory, so that several groups fit a compute unit.
// Null `values` stand for 0, 1, 2, and so on, and null `sorted_keys` are not wanted.
GROUP_KERNEL void scatter_digits(global const Key* restrict keys, ulong keys_offset,
                                 ulong keys_size, global const Value* restrict values,
                                 ulong values_offset, Radix radix, uint shift,
                                 global const ulong* restrict places, global Key* sorted_keys,
                                 global Value* sorted_values) {
  local Scratch scratch;
  local uint warp_counts[WARPS][DIGITS];
  local uint starts[DIGITS];  // within the tile
  local uint shifts[DIGITS];  // from a place in the tile to one in the output
  local union {
    Key keys[TILE];
    Value values[HAS_VALUES ? TILE : 1];
  } tile;
  const uint first = get_group_id(0) * TILE;
  const uint length = piece_length(first, keys_size, TILE);
  const bool has_given_values = values != 0;
  SKIP(keys, keys_offset + first);
  SKIP(values, values_offset + first);

  Key key[ITEMS];
  load_tile(keys, length, key);
  // Few groups fit a compute unit, so each fetches its values early, and a later group's keys.
  const ulong later = LOOK_AHEAD * TILE;
  prefetch_tile(keys + later, sizeof(Key) * piece_length(first + later, keys_size, TILE));
  if (has_given_values) prefetch_tile(values, sizeof(Value) * length);
  for (uint digit = lane(); digit < DIGITS; digit += WARP_SIZE) warp_counts[warp()][digit] = 0;
  for (uint digit = item(); digit < DIGITS; digit += GROUP_SIZE) {
    shifts[digit] = (uint)places[count_index(digit)];
  }
  warp_barrier();
  uint place[ITEMS];  // at first the digit, and above it the rank within the warp
  UNROLL
  for (uint i = 0; i < ITEMS; ++i) {
    const uint digit = digit_or_last(key[i], i, length, radix, shift);
    place[i] = digit + DIGITS * rank_in_warp(digit, warp_counts[warp()], &scratch);
  }
  group_barrier();  // every warp has counted

  // Turn the counts into where each warp's elements of each digit start.
  for (uint digit = item(); digit < DIGITS; digit += GROUP_SIZE) {
    uint sum = 0;
    for (uint other = 0; other < WARPS; ++other) sum += warp_counts[other][digit];
    starts[digit] = sum;
  }
  scan_local(starts, DIGITS, &scratch);
  for (uint digit = item(); digit < DIGITS; digit += GROUP_SIZE) {
    uint start = starts[digit];
    shifts[digit] -= start;
    for (uint other = 0; other < WARPS; ++other) {
      const uint count = warp_counts[other][digit];
      warp_counts[other][digit] = start;
      start += count;
    }
  }
  group_barrier();  // all starts are known

  UNROLL
  for (uint i = 0; i < ITEMS; ++i) {
    place[i] = warp_counts[warp()][place[i] % DIGITS] + place[i] / DIGITS;
    tile.keys[place[i]] = key[i];
  }
  Value value[ITEMS];
  UNROLL
  for (uint i = 0; i < ITEMS * HAS_VALUES; ++i) {
    const uint from = tile_place(i, ITEMS);
    value[i] = from < length && has_given_values ? values[from] : first + from;
  }
  group_barrier();  // the keys are sorted
  uint to[ITEMS];
  UNROLL
  for (uint i = 0; i < ITEMS; ++i) {
    const uint from = tile_place(i, ITEMS);
    to[i] = shifts[digit_of(tile.keys[from], radix, shift)] + from;
    if (from < length && sorted_keys) sorted_keys[to[i]] = tile.keys[from];
  }
  group_barrier();  // and have left
  UNROLL
  for (uint i = 0; i < ITEMS * HAS_VALUES; ++i) tile.values[place[i]] = value[i];
  group_barrier();  // the values are sorted
  UNROLL
  for (uint i = 0; i < ITEMS * HAS_VALUES; ++i) {
    if (tile_place(i, ITEMS) < length) sorted_values[to[i]] = tile.values[tile_place(i, ITEMS)];
  }
}
