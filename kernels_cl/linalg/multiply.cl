#include "clrt/linalg/finish.cl"
#include "clrt/linalg/multiply_block.cl"

GROUP_KERNEL void multiply(FUSION, global const Block* restrict blocks, uint block_count,
                           global const ushort* restrict row_ends,
                           global const uint* restrict columns, global const Real* restrict values,
                           ulong values_offset, global const Real* restrict x, ulong x_offset,
                           uint width, global const Real* restrict pieces, global Real* y,
                           ulong y_offset INPUTS) {
  CLRT_STEP_GUARD;
  local ProductMemory memory;
  const Inputs in = THE_INPUTS;
  values += values_offset;
  x += x_offset;
  y += y_offset;

  Real sums[SLOTS] = {0};
  for (uint index = get_group_id(0); index < block_count; index += get_num_groups(0)) {
    multiply_block(in, ONLY_PASS, blocks[index], row_ends, columns, values, x, width, pieces, y,
                   memory.products, sums);
  }
  group_barrier();  // the products are no longer needed
  end_pass(FUSION_ARGUMENTS, sums, &memory.table, in);
}
