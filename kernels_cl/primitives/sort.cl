// One pass of a stable radix sort of (key, row) pairs, by one byte of the key's distance from the
// lowest key. Each group owns one tile. Counts are laid out by digit, then by tile, so that their
// prefix sums are the places where each tile's pairs of each digit go.
#include "clrt/codegen/group.cl"
#include "clrt/primitives/key.cl"

#define DIGITS 256
#define ITEMS (TILE / GROUP_SIZE)

uint digit_of(Key key, ulong lowest, uint shift) { return ((key - (Key)lowest) >> shift) % DIGITS; }

size_t count_index(uint digit) { return digit * get_num_groups(0) + get_group_id(0); }

// Pads the last tile with keys whose digits are all the highest, so that they sort last.
void load_tile(global const Key* restrict keys, uint length, ulong lowest, Key key[ITEMS]) {
  UNROLL
  for (uint i = 0; i < ITEMS; ++i) {
    key[i] = tile_place(i, ITEMS) < length ? keys[tile_place(i, ITEMS)] : (Key)lowest - 1;
  }
}

GROUP_KERNEL void count_digits(global const Key* restrict keys, ulong keys_offset, ulong keys_size,
                               ulong lowest, uint shift, global uint* counts) {
  local uint histogram[DIGITS];
  const ulong first = get_group_id(0) * TILE;
  Key key[ITEMS];
  load_tile(keys + keys_offset + first, piece_length(first, keys_size, TILE), lowest, key);

  for (uint digit = item(); digit < DIGITS; digit += GROUP_SIZE) histogram[digit] = 0;
  group_barrier();
  UNROLL
  for (uint i = 0; i < ITEMS; ++i) local_increment(&histogram[digit_of(key[i], lowest, shift)]);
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

// Sorts the tile in local memory first, so that the pairs of one digit leave in one coalesced run.
// Null `rows` stand for 0, 1, 2, and so on.
GROUP_KERNEL void scatter_digits(global const Key* restrict keys, ulong keys_offset,
                                 ulong keys_size, global const uint* restrict rows, ulong lowest,
                                 uint shift, global const ulong* restrict places,
                                 global Key* sorted_keys, global uint* sorted_rows) {
  local Scratch scratch;
  local uint warp_counts[WARPS][DIGITS];
  local uint tile_starts[DIGITS];
  local uint output_starts[DIGITS];
  local Key tile_keys[TILE];
  local uint tile_rows[TILE];
  const ulong first = get_group_id(0) * TILE;
  const uint length = piece_length(first, keys_size, TILE);

  Key key[ITEMS];
  uint row[ITEMS];
  load_tile(keys + keys_offset + first, length, lowest, key);
  UNROLL
  for (uint i = 0; i < ITEMS; ++i) {
    const uint place = tile_place(i, ITEMS);
    row[i] = place < length && rows ? rows[first + place] : (uint)first + place;
  }

  for (uint digit = lane(); digit < DIGITS; digit += WARP_SIZE) warp_counts[warp()][digit] = 0;
  warp_barrier();
  uint rank[ITEMS];
  UNROLL
  for (uint i = 0; i < ITEMS; ++i) {
    rank[i] = rank_in_warp(digit_of(key[i], lowest, shift), warp_counts[warp()], &scratch);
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
    const uint digit = digit_of(key[i], lowest, shift);
    const uint place = tile_starts[digit] + warp_counts[warp()][digit] + rank[i];
    tile_keys[place] = key[i];
    tile_rows[place] = row[i];
  }
  group_barrier();  // the tile is sorted

  UNROLL
  for (uint i = 0; i < ITEMS; ++i) {
    const uint from = tile_place(i, ITEMS);
    const uint digit = digit_of(tile_keys[from], lowest, shift);
    const uint to = output_starts[digit] + from - tile_starts[digit];
    if (from < length) {
      sorted_keys[to] = tile_keys[from];
      sorted_rows[to] = tile_rows[from];
    }
  }
}
