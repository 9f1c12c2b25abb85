// Turns hits, each a probe row and a group of build rows, into pairs. Work is divided by position
// in the output, so a key with a million rows costs what a million keys with one row do.
#include "clrt/codegen/group.cl"
#include "clrt/columns/column.cl"
#include "clrt/join/probe/output.cl"

#define ITEMS (TILE / GROUP_SIZE)
#define WORDS (TILE / 32)

// For each tile of the output from pair `skipped` on, and for its end: the hit in which it starts.
GROUP_KERNEL void find_tile_hits(global const ulong* restrict starts, ulong hits, ulong skipped,
                                 ulong tiles, global uint* tile_hits) {
  const ulong tile = get_global_id(0);
  if (tile > tiles) return;
  const ulong pair = min(skipped + tile * TILE, sub_sat(starts[hits], 1ul));
  uint low = 0;
  for (uint count = starts[hits] != 0 ? (uint)hits : 1; count > 1; count -= count / 2) {
    if (starts[low + count / 2] <= pair) low += count / 2;
  }
  tile_hits[tile] = low;
}

// Hit h fills the output from starts[h] with rows[begins[h]] and those after it, or with one
// NO_ROW. Only hits past the last pair are empty, so those that start in a tile fit a bitmap, and
// counting bits finds the hit behind each pair.
GROUP_KERNEL void expand_hits(global const uint* restrict hit_rows,
                              global const uint* restrict begins,
                              global const ulong* restrict starts, ulong hits, ulong skipped,
                              global const uint* restrict tile_hits,
                              global const uint* restrict rows, OUTPUT) {
  const ulong first = skipped + get_group_id(0) * TILE;
  const uint length = piece_length(first, starts[hits], TILE);
  const uint first_hit = tile_hits[get_group_id(0)];
  const uint later_hits = tile_hits[get_group_id(0) + 1] - first_hit;

#if GROUP_SIZE == 1
  // A group of one has nothing to balance, and takes the hits in turn.
  for (uint hit = first_hit; hit <= first_hit + later_hits; ++hit) {
    prefetch_line(rows + begins[min(hit + 32ul, hits - 1)]);
    const uint probe_row = hit_rows[hit];
    const uint begin = begins[hit];
    const ulong start = starts[hit];
    const ulong end = min(starts[hit + 1], first + length);
    for (ulong pair = max(start, first); pair < end; ++pair) {
      write_pair(THE_OUTPUT, pair - skipped, probe_row,
                 begin != NO_ROW ? rows[begin + (pair - start)] : NO_ROW);
    }
  }
#else
  local Scratch scratch;
  local uint bitmap[WORDS];
  local uint bits_before[WORDS];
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
  if (length == 0) return;

  // All reads come before the first write, so that they are in flight together.
  uint probe_row[ITEMS];
  uint build_row[ITEMS];
  UNROLL
  for (uint i = 0; i < ITEMS; ++i) {
    const uint place = min(tile_place(i, ITEMS), length - 1);
    const uint bits_up_to_here = bitmap[place / 32] << (31 - place % 32);
    const uint hit = first_hit + bits_before[place / 32] + popcount(bits_up_to_here);
    const uint begin = begins[hit];
    probe_row[i] = hit_rows[hit];
    build_row[i] = begin != NO_ROW ? rows[begin + (uint)(first + place - starts[hit])] : NO_ROW;
  }
  UNROLL
  for (uint i = 0; i < ITEMS; ++i) {
    const uint place = tile_place(i, ITEMS);
    if (place < length) write_pair(THE_OUTPUT, first - skipped + place, probe_row[i], build_row[i]);
  }
#endif
}
