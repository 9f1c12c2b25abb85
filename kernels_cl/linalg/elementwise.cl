#include "clrt/linalg/finish.cl"

#define ITEMS (TILE / GROUP_SIZE)

GROUP_KERNEL void elementwise(FUSION, ulong size INPUTS) {
  CLRT_STEP_GUARD;
  local SumTable table;
  const Inputs in = THE_INPUTS;

  Real sums[SLOTS] = {0};
  for (ulong first = get_group_id(0) * TILE; first < size; first += get_num_groups(0) * TILE) {
    // A target may be an input too, so all reads come before the first write, to be in flight
    // together.
    Real results[ITEMS][RESULTS];
    UNROLL
    for (uint k = 0; k < ITEMS; ++k) {
      const ulong i = first + tile_place(k, ITEMS);
      if (i < size) compute(in, i, 0, results[k], sums);
    }
    UNROLL
    for (uint k = 0; k < ITEMS; ++k) {
      const ulong i = first + tile_place(k, ITEMS);
      if (i < size) store(in, i, results[k]);
    }
  }
  end_pass(FUSION_ARGUMENTS, sums, &table, in);
}
