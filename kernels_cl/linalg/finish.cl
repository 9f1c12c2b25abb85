#include "clrt/linalg/sums.cl"

// One group adds up the partial sums, and one work-item runs the host's STATEMENTS on the totals.
GROUP_KERNEL void finish(CLRT_STEP, global const Real* restrict partials, uint groups OPERANDS) {
  CLRT_STEP_GUARD;
  local SumTable table;
  OPEN_OPERANDS;

  Real sums[SLOTS] = {0};
#pragma unroll 4
  for (uint group = item(); group < groups; group += GROUP_SIZE) {
    UNROLL
    for (int k = 0; k < SUMS; ++k) sums[k] += partials[k * groups + group];
  }
  total_sums(sums, &table);
  group_barrier();

  if (item() == 0) {
    UNROLL
    for (int k = 0; k < SUMS; ++k) sums[k] = table.rows[k][0];
    uint top = 0;
    STATEMENTS;
  }
}
