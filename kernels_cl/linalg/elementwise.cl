#include "clrt/linalg/finish.cl"
#include "clrt/linalg/update_tile.cl"

GROUP_KERNEL void elementwise(FUSION, ulong size INPUTS) {
  CLRT_STEP_GUARD;
  local SumTable table;
  const Inputs in = THE_INPUTS;
  Real sums[SLOTS] = {0};
  for (ulong first = get_group_id(0) * VECTOR_TILE; first < size;
       first += get_num_groups(0) * VECTOR_TILE) {
    update_tile(in, ONLY_PASS, first, size, sums);
  }
  end_pass(FUSION_ARGUMENTS, sums, &table, in);
}
