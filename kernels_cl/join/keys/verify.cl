// Glue: bool keys_agree(Inputs, ulong row, ulong build_row).
#include "clrt/primitives/rows.cl"

// Takes back each entry (see entries.cl) whose key differs from its row's in one column.
GROUP_KERNEL void verify_column(ulong size, global const uint* restrict offsets,
                                global const uint* restrict rows,
                                global uint* restrict entries INPUTS) {
  for (ulong row = first_row(); row < end_row(size); row += GROUP_SIZE) {
    const uint entry = entries[row];
    if (entry == NO_ROW) continue;
    const uint build_row = offsets ? rows[offsets[entry]] : entry;
    if (!keys_agree(THE_INPUTS, row, build_row)) entries[row] = NO_ROW;
  }
}
