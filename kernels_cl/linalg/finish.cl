// The end of an operation: one group adds up the partial sums, and one work-item runs the caller's
// statements on the totals.
//
// A launch costs as much as the work of a small solver's step. So on NVIDIA, where a fence can
// publish one group's writes to another, the last group of the pass to arrive does this itself. No
// group waits for another. The portable twin is a second launch, of `finish`.
#ifndef CLRT_LINALG_FINISH_CL
#define CLRT_LINALG_FINISH_CL

#include "clrt/linalg/operands.cl"

// What every kernel of an operation takes first, and how it hands that on.
#define FUSION CLRT_STEP, global Real *partials, global uint *arrivals
#define FUSION_ARGUMENTS clrt_flag, clrt_step, partials, arrivals

void total_and_run(FUSION, uint groups, local SumTable* table, Inputs in) {
  CLRT_STEP_GUARD;
  total_partials(partials, SUMS, groups, table);
  // The totals are written, and the other work-items have read the scalars that will change.
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

  if (item() == 0) {
    Real sums[SLOTS];
    read_totals(table, SUMS, sums);
    if (run_statements(in, ONLY_PASS, sums)) clrt_stop();
  }
#if !CLRT_PTX
  group_barrier();  // as in `end_pass`: else PoCL 3.1 may have every work-item run the statements
#endif
}

GROUP_KERNEL void finish(FUSION, uint groups INPUTS) {
  local SumTable table;
  total_and_run(FUSION_ARGUMENTS, groups, &table, THE_INPUTS);
}

#if CLRT_PTX
// Counts this group in, after all its writes. The last to arrive sees those of every group, and
// leaves the count at 0 again.
bool arrives_last(global uint* arrivals, local SumTable* table) {
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  if (item() == 0) {
    const uint others = (uint)get_num_groups(0) - 1;
    uint before;
    asm volatile("atom.acq_rel.gpu.global.inc.u32 %0, [%1], %2;"
                 : "=r"(before)
                 : "l"(arrivals), "r"(others)
                 : "memory");
    table->is_last = before == others;
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  return table->is_last;
}
#endif

// The last call of a pass. `arrivals` is null if the host launches `finish`, or has no statements.
void end_pass(FUSION, const Real sums[SLOTS], local SumTable* table, Inputs in) {
  const uint groups = (uint)get_num_groups(0);
  if (SUMS != 0) total_sums(sums, SUMS, table);
  write_partials(table, SUMS, partials, get_group_id(0), groups);
#if CLRT_PTX
  if (arrivals && arrives_last(arrivals, table)) {
    total_and_run(FUSION_ARGUMENTS, groups, table, in);
  }
#else
  // If the two ways through its loop each end the kernel, PoCL 3.1 can send every work-item the
  // way of the first, and so write past `partials`. Here they meet again.
  group_barrier();
#endif
}

#endif
