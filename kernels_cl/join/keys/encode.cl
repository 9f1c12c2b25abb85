// Turns keys of any columns into the codes that a table takes, one column at a time.
// Setting: Key, the type of a code. Glue: Key with_column(Inputs, Key earlier, ulong row).
#include "clrt/primitives/rows.cl"

GROUP_KERNEL void encode_column(ulong size, uint column, global Key* restrict codes INPUTS) {
#pragma unroll 4
  for (ulong row = first_row(); row < end_row(size); row += GROUP_SIZE) {
    codes[row] = with_column(THE_INPUTS, column != 0 ? codes[row] : 0, row);
  }
}
