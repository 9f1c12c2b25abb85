// Brings rows into the order of their parts. Within a part they are in no order, which is what
// makes this cheaper than a pass of a radix sort. A row is WORDS words, and the glue has:
//
//   uint part_of(Inputs, uint row)
//   ulong word_of(Inputs, uint word, uint row)
//   void store_word(Inputs, uint word, uint place, ulong value)
#include "clrt/codegen/group.cl"

#define ITEMS (TILE / GROUP_SIZE)

GROUP_KERNEL void count_parts(ulong size, global uint* totals, ulong totals_offset INPUTS) {
  local uint counts[PARTS];
  for (uint part = item(); part < PARTS; part += GROUP_SIZE) counts[part] = 0;
  group_barrier();
  for (ulong first = get_group_id(0) * TILE; first < size; first += get_num_groups(0) * TILE) {
    const uint last = piece_length(first, size, TILE) - 1;
    uchar parts[ITEMS];
    UNROLL
    for (uint i = 0; i < ITEMS; ++i) {
      parts[i] = part_of(THE_INPUTS, first + min(tile_place(i, ITEMS), last));
    }
    UNROLL
    for (uint i = 0; i < ITEMS; ++i) {
      if (tile_place(i, ITEMS) <= last) local_increment(&counts[parts[i]]);
    }
  }
  group_barrier();  // all rows are counted
  for (uint part = item(); part < PARTS; part += GROUP_SIZE)
    atomic_add(totals + totals_offset + part, counts[part]);
}

// Each group owns one tile, and sorts it in local memory a word at a time, so that the rows of one
// part leave in one coalesced run. `taken` starts as zeros. Reads past the end take the last row,
// so that none waits behind a branch.
GROUP_KERNEL void scatter_parts(ulong size, global const ulong* restrict part_starts,
                                global uint* taken, ulong taken_offset INPUTS) {
  local Scratch scratch;
  local uint starts[PARTS];  // within the tile
  local uint shifts[PARTS];  // from a place in the tile to one in the output
  local uchar sorted_parts[TILE];
  local ulong sorted_words[TILE];
  const uint first = get_group_id(0) * TILE;
  const uint last = piece_length(first, size, TILE) - 1;

  uint places[ITEMS];  // at first the part, and above it the rank within the part
  UNROLL
  for (uint i = 0; i < ITEMS; ++i) {
    places[i] = part_of(THE_INPUTS, first + min(tile_place(i, ITEMS), last));
  }
  for (uint part = item(); part < PARTS; part += GROUP_SIZE) starts[part] = 0;
  group_barrier();
  UNROLL
  for (uint i = 0; i < ITEMS; ++i) {
    if (tile_place(i, ITEMS) <= last) places[i] += PARTS * local_increment(&starts[places[i]]);
  }
  group_barrier();  // all rows are counted

  for (uint part = item(); part < PARTS; part += GROUP_SIZE) {
    shifts[part] = (uint)part_starts[part] + atomic_add(taken + taken_offset + part, starts[part]);
  }
  scan_local(starts, PARTS, &scratch);
  for (uint part = item(); part < PARTS; part += GROUP_SIZE) shifts[part] -= starts[part];
  UNROLL
  for (uint i = 0; i < ITEMS; ++i) {
    const uint part = places[i] % PARTS;
    places[i] = starts[part] + places[i] / PARTS;
    if (tile_place(i, ITEMS) <= last) sorted_parts[places[i]] = part;
  }

#pragma unroll
  for (uint word = 0; word < WORDS; ++word) {
    UNROLL
    for (uint i = 0; i < ITEMS; ++i) {
      const ulong value = word_of(THE_INPUTS, word, first + min(tile_place(i, ITEMS), last));
      if (tile_place(i, ITEMS) <= last) sorted_words[places[i]] = value;
    }
    group_barrier();  // this word of the tile is sorted
    UNROLL
    for (uint i = 0; i < ITEMS; ++i) {
      const uint from = tile_place(i, ITEMS);
      if (from <= last)
        store_word(THE_INPUTS, word, shifts[sorted_parts[from]] + from, sorted_words[from]);
    }
    group_barrier();  // and has left
  }
}
