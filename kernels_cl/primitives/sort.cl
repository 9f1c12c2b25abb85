// One pass of a stable radix sort, by one byte of the keys. If HAS_VALUES, each key carries a
// Value. Each group owns one tile. Counts are laid out by digit, then by tile, so that their prefix
// sums are the places where each tile's elements of each digit go.
#include "clrt/primitives/radix.cl"

#define ITEMS (TILE / GROUP_SIZE)

size_t count_index(uint digit) { return digit * get_num_groups(0) + get_group_id(0); }

void load_tile(global const Key* restrict keys, uint length, Key key[ITEMS]) {
  UNROLL
  for (uint i = 0; i < ITEMS; ++i) {
    key[i] = tile_place(i, ITEMS) < length ? keys[tile_place(i, ITEMS)] : 0;
  }
}

// What pads the last tile has the highest digit, so that it sorts last.
uint digit_or_last(Key key, uint i, uint length, Radix radix, uint shift) {
  return tile_place(i, ITEMS) < length ? digit_of(key, radix, shift) : DIGITS - 1;
}

GROUP_KERNEL void count_digits(global const Key* restrict keys, ulong keys_offset, ulong keys_size,
                               Radix radix, uint shift, global uint* counts) {
  local uint histogram[DIGITS];
  const ulong first = get_group_id(0) * TILE;
  const uint length = piece_length(first, keys_size, TILE);
  Key key[ITEMS];
  load_tile(keys + keys_offset + first, length, key);

  for (uint digit = item(); digit < DIGITS; digit += GROUP_SIZE) histogram[digit] = 0;
  group_barrier();
  UNROLL
  for (uint i = 0; i < ITEMS; ++i) {
    local_increment(&histogram[digit_or_last(key[i], i, length, radix, shift)]);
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
// run. Null `values` stand for 0, 1, 2, and so on, and null `sorted_keys` are not wanted.
GROUP_KERNEL void scatter_digits(global const Key* restrict keys, ulong keys_offset,
                                 ulong keys_size, global const Value* restrict values,
                                 ulong values_offset, Radix radix, uint shift,
                                 global const ulong* restrict places, global Key* sorted_keys,
                                 global Value* sorted_values) {
  local Scratch scratch;
  local uint warp_counts[WARPS][DIGITS];
  local uint tile_starts[DIGITS];
  local uint output_starts[DIGITS];
  local Key tile_keys[TILE];
  local Value tile_values[HAS_VALUES ? TILE : 1];
  const ulong first = get_group_id(0) * TILE;
  const uint length = piece_length(first, keys_size, TILE);

  Key key[ITEMS];
  Value value[ITEMS];
  load_tile(keys + keys_offset + first, length, key);
  UNROLL
  for (uint i = 0; i < ITEMS * HAS_VALUES; ++i) {
    const uint place = tile_place(i, ITEMS);
    value[i] =
        place < length && values ? values[values_offset + first + place] : (uint)first + place;
  }

  for (uint digit = lane(); digit < DIGITS; digit += WARP_SIZE) warp_counts[warp()][digit] = 0;
  warp_barrier();
  uint rank[ITEMS];
  UNROLL
  for (uint i = 0; i < ITEMS; ++i) {
    rank[i] =
        rank_in_warp(digit_or_last(key[i], i, length, radix, shift), warp_counts[warp()], &scratch);
  }
  group_barrier();  // every warp has counted

  // Turn the counts into where each warp starts within a digit, and each digit within the tile.
  for (uint digit = item(); digit < DIGITS; digit += GROUP_SIZE) {
    output_starts[digit] = (uint)places[count_index(digit)];
    uint sum = 0;
    for (uint other = 0; other < WARPS; ++other) {
      const uint count = warp_counts[other][digit];
      warp_counts[other][digit] = sum;
      sum += count;
    }
    tile_starts[digit] = sum;
  }
  scan_local(tile_starts, DIGITS, &scratch);

  UNROLL
  for (uint i = 0; i < ITEMS; ++i) {
    const uint digit = digit_or_last(key[i], i, length, radix, shift);
    const uint place = tile_starts[digit] + warp_counts[warp()][digit] + rank[i];
    tile_keys[place] = key[i];
    if (HAS_VALUES) tile_values[place] = value[i];
  }
  group_barrier();  // the tile is sorted

  UNROLL
  for (uint i = 0; i < ITEMS; ++i) {
    const uint from = tile_place(i, ITEMS);
    const uint digit = digit_of(tile_keys[from], radix, shift);
    const uint to = output_starts[digit] + from - tile_starts[digit];
    if (from < length && sorted_keys) sorted_keys[to] = tile_keys[from];
    if (from < length && HAS_VALUES) sorted_values[to] = tile_values[from];
  }
}
