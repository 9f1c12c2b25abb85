// Turns hits, each a probe row and a group of build rows, into pairs. Work is divided by position
// in the output, so a key with a million rows costs what a million keys with one row do.
#include "clrt/primitives/group.cl"

#define ITEMS (TILE / GROUP_SIZE)
#define WORDS (TILE / 32)

// Replaces each hit's group by the place of that group's first row, and writes the group's size.
GROUP_KERNEL void measure_hits(global uint* restrict groups, ulong hits,
                               global const uint* restrict offsets, global uint* restrict sizes) {
  const ulong first = get_group_id(0) * TILE;
  const uint length = piece_length(first, hits, TILE);
#pragma unroll 4
  for (uint i = item(); i < length; i += GROUP_SIZE) {
    const uint group = groups[first + i];
    const uint begin = offsets[group];
    sizes[first + i] = offsets[group + 1] - begin;
    groups[first + i] = begin;
  }
}

// For each tile of the output, and for its end: the last hit that starts at or before it.
GROUP_KERNEL void find_tile_hits(global const ulong* restrict starts, ulong hits, ulong tiles,
                                 global uint* tile_hits) {
  const ulong tile = get_global_id(0);
  if (tile > tiles) return;
  uint low = 0;
  for (uint count = (uint)hits; count > 1; count -= count / 2) {
    if (starts[low + count / 2] <= tile * TILE) low += count / 2;
  }
  tile_hits[tile] = low;
}

// Hit h fills the output from starts[h] with rows[begins[h]] and those after it. No group is empty,
// so the hits that start in a tile fit a bitmap, and counting bits finds the hit behind each pair.
GROUP_KERNEL void expand_hits(global const uint* restrict hit_rows,
                              global const uint* restrict begins,
                              global const ulong* restrict starts,
                              global const uint* restrict tile_hits,
                              global const uint* restrict rows, ulong pairs,
                              global uint* restrict probe_rows, global uint* restrict build_rows) {
  local Scratch scratch;
  local uint bitmap[WORDS];
  local uint bits_before[WORDS];
  const ulong first = get_group_id(0) * TILE;
  const uint length = piece_length(first, pairs, TILE);
  const uint first_hit = tile_hits[get_group_id(0)];
  const uint later_hits = tile_hits[get_group_id(0) + 1] - first_hit;

  for (uint word = item(); word < WORDS; word += GROUP_SIZE) bitmap[word] = 0;
  group_barrier();
  for (uint i = item(); i < later_hits; i += GROUP_SIZE) {
    const ulong place = starts[first_hit + 1 + i] - first;
    if (place < TILE) local_set_bit(bitmap, (uint)place);
  }
  group_barrier();
  for (uint word = item(); word < WORDS; word += GROUP_SIZE) {
    bits_before[word] = popcount(bitmap[word]);
  }
  scan_local(bits_before, WORDS, &scratch);

  // All reads come before the first write, so that they are in flight together.
  uint probe_row[ITEMS];
  uint build_row[ITEMS];
  UNROLL
  for (uint i = 0; i < ITEMS; ++i) {
    const uint place = min(tile_place(i, ITEMS), length - 1);
    const uint bits_up_to_here = bitmap[place / 32] << (31 - place % 32);
    const uint hit = first_hit + bits_before[place / 32] + popcount(bits_up_to_here);
    probe_row[i] = hit_rows[hit];
    build_row[i] = rows[begins[hit] + (uint)(first + place - starts[hit])];
  }
  UNROLL
  for (uint i = 0; i < ITEMS; ++i) {
    if (tile_place(i, ITEMS) < length) {
      probe_rows[first + tile_place(i, ITEMS)] = probe_row[i];
      build_rows[first + tile_place(i, ITEMS)] = build_row[i];
    }
  }
}
