#include "clrt/linalg/finish.cl"

#define ITEMS (TILE / GROUP_SIZE)

// For each element, runs the host's programs: COMPUTE, ACCUMULATE and OUTPUT. A pass that only
// reduces has empty ones for the first and the last.
GROUP_KERNEL void elementwise(FUSION, ulong size OPERANDS) {
  CLRT_STEP_GUARD;
  local SumTable table;
  OPEN_OPERANDS;

  Real sums[SLOTS] = {0};
  for (ulong first = get_group_id(0) * TILE; first < size; first += get_num_groups(0) * TILE) {
    // The target is also an input, so all reads come before the first write, to be in flight
    // together.
    Real results[ITEMS];
    UNROLL
    for (uint k = 0; k < ITEMS; ++k) {
      const ulong i = first + tile_place(k, ITEMS);
      if (i < size) {
        uint top = 0;
        COMPUTE;
        const Real result = results[k] = top != 0 ? stack[--top] : 0;
        ACCUMULATE;
      }
    }
    UNROLL
    for (uint k = 0; k < ITEMS; ++k) {
      const ulong i = first + tile_place(k, ITEMS);
      const Real result = results[k];
      if (i < size) {
        OUTPUT;
      }
    }
  }
  end_pass(FUSION_ARGUMENTS, sums, &table OPERAND_ARGUMENTS);
}
