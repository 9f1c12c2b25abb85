#include "clrt/codegen/group.cl"

// Each group takes one square through local memory, so that both its reads and its writes coalesce.
GROUP_KERNEL void transpose_shorts(global const ushort* restrict source, uint rows, uint columns,
                                   global ushort* restrict destination) {
  local uint square[SIDE][SIDE + 1];  // the extra word spreads a column over the banks
  const uint squares_across = (columns + SIDE - 1) / SIDE;
  const uint top = (uint)get_group_id(0) / squares_across * SIDE;
  const uint left = (uint)get_group_id(0) % squares_across * SIDE;
#pragma unroll 16
  for (uint i = item(); i < SIDE * SIDE; i += GROUP_SIZE) {
    const ulong row = min(top + i / SIDE, rows - 1);
    square[i / SIDE][i % SIDE] = source[row * columns + min(left + i % SIDE, columns - 1)];
  }
  group_barrier();
  for (uint i = item(); i < SIDE * SIDE; i += GROUP_SIZE) {
    const ulong column = left + i / SIDE;
    const uint row = top + i % SIDE;
    if (column < columns && row < rows)
      destination[column * rows + row] = square[i % SIDE][i / SIDE];
  }
}
