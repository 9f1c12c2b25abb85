// The driver's copy could not be cancelled past a loop's stop. Each group copies TILE of Unit.
#include "clrt/codegen/group.cl"
#include "clrt/flow/step.cl"

GROUP_KERNEL void copy_in_step(CLRT_STEP, global const Unit* restrict from, ulong from_offset,
                               ulong from_size, global Unit* restrict to, ulong to_offset) {
  CLRT_STEP_GUARD;
  UNROLL
  for (uint k = 0; k < TILE / GROUP_SIZE; ++k) {
    const ulong i = get_group_id(0) * TILE + k * GROUP_SIZE + item();
    if (i < from_size) to[to_offset + i] = from[from_offset + i];
  }
}
