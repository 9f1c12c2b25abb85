// Turns a test of each row into the ascending rows that pass. Each group owns TILE rows. The first
// kernel keeps the verdicts as bits and counts them; the second, which knows where each tile's rows
// start, reads only those bits. A work-item's word holds the verdicts on its own 32 rows.
#include "clrt/codegen/group.cl"
#include "clrt/columns/column.cl"

#define ITEMS (TILE / GROUP_SIZE)
#define WORDS (ITEMS / 32)

ulong word_index(uint word) { return (get_group_id(0) * WORDS + word) * GROUP_SIZE + item(); }
ulong row_of(uint word, uint bit) {
  return get_group_id(0) * TILE + tile_place(32 * word + bit, ITEMS);
}

#ifdef PASSES  // the host writes this and INPUTS for each predicate

GROUP_KERNEL void test_rows(ulong size, global uint* restrict verdicts,
                            global uint* restrict counts INPUTS) {
  local Scratch scratch;
  uint count = 0;
  for (uint word = 0; word < WORDS; ++word) {
    uint bits = 0;
#pragma unroll 16
    for (uint bit = 0; bit < 32; ++bit) {
      // Past the end, the last row stands in, so that no branch keeps the reads apart.
      const ulong row = min(row_of(word, bit), size - 1);
      bits |= (uint)(PASSES(row) & (row == row_of(word, bit))) << bit;
    }
    verdicts[word_index(word)] = bits;
    count += popcount(bits);
  }
  count = (uint)group_sum(count, &scratch);
  if (item() == 0) counts[get_group_id(0)] = count;
}

#else

GROUP_KERNEL void list_rows(global const uint* restrict verdicts,
                            global const ulong* restrict starts, global uint* restrict rows) {
  local Scratch scratch;
  uint count = 0;
  for (uint word = 0; word < WORDS; ++word) count += popcount(verdicts[word_index(word)]);
  ulong total;
  uint cursor = (uint)(starts[get_group_id(0)] + sum_before_warp(count, &total, &scratch));
  for (uint word = 0; word < WORDS; ++word) {
    const uint bits = verdicts[word_index(word)];
#if WARP_SIZE == 1  // a lane on its own can skip from one set bit to the next
    for (uint left = bits; left != 0; left &= left - 1) {
      rows[cursor++] = (uint)row_of(word, popcount(~left & (left - 1)));
    }
#else
    for (uint bit = 0; bit < 32; ++bit) {
      const bool passed = bits >> bit & 1;
      const uint place = warp_append(passed, &cursor, &scratch);
      if (passed) rows[place] = (uint)row_of(word, bit);
    }
#endif
  }
}

#endif
