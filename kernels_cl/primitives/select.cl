// Turns a test of each row into the ascending rows that pass. This kernel keeps the verdicts as
// bits and counts them, and list_rows.cl goes on from there. Glue: bool passes(Inputs, ulong row).
#include "clrt/primitives/verdicts.cl"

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
      bits |= (uint)(passes(THE_INPUTS, row) & (row == row_of(word, bit))) << bit;
    }
    verdicts[word_index(word)] = bits;
    count += popcount(bits);
  }
  count = (uint)group_sum(count, &scratch);
  if (item() == 0) counts[get_group_id(0)] = count;
}
