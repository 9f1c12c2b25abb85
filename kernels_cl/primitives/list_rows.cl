// The second kernel of select.cl. It knows where each tile's rows start, and reads only the bits.
#include "clrt/primitives/verdicts.cl"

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
    WARP_STEPS
    for (uint bit = 0; bit < 32; ++bit) {
      const bool passed = bits >> bit & 1;
      const uint place = warp_append(passed, &cursor, &scratch);
      if (passed) rows[place] = (uint)row_of(word, bit);
    }
#endif
  }
}
