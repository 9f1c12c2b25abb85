// Finds the groups in a sorted column. A head is the first of a run of equal keys.
#include "clrt/codegen/group.cl"
#include "clrt/primitives/key.cl"

#define ITEMS (TILE / GROUP_SIZE)

ulong row_of(uint i) { return get_group_id(0) * TILE + tile_place(i, ITEMS); }

// Marks this work-item's heads, and returns their number.
uint mark_heads(global const Key* restrict sorted, ulong size, bool is_head[ITEMS]) {
  uint heads = 0;
  UNROLL
  for (uint i = 0; i < ITEMS; ++i) {
    const ulong row = min(row_of(i), size - 1);
    const bool differs = sorted[row] != sorted[sub_sat(row, 1ul)];
    is_head[i] = row_of(i) < size && (row == 0 || differs);
    heads += is_head[i];
  }
  return heads;
}

GROUP_KERNEL void count_heads(global const Key* restrict sorted, ulong size,
                              global uint* tile_heads) {
  local Scratch scratch;
  bool is_head[ITEMS];
  const ulong heads = group_sum(mark_heads(sorted, size, is_head), &scratch);
  if (item() == 0) tile_heads[get_group_id(0)] = (uint)heads;
}

// Writes each group's key and first place. A last offset closes the last group.
GROUP_KERNEL void write_heads(global const Key* restrict sorted, ulong size,
                              global const ulong* tile_starts, global Key* keys,
                              global uint* offsets) {
  local Scratch scratch;
  bool is_head[ITEMS];
  ulong total;
  uint cursor = (uint)sum_before_warp(mark_heads(sorted, size, is_head), &total, &scratch);
  cursor += (uint)tile_starts[get_group_id(0)];
  UNROLL
  for (uint i = 0; i < ITEMS; ++i) {
    const uint group = warp_append(is_head[i], &cursor, &scratch);
    if (is_head[i]) {
      keys[group] = sorted[row_of(i)];
      offsets[group] = (uint)row_of(i);
    }
  }
  if (get_global_id(0) == 0) offsets[tile_starts[get_num_groups(0)]] = (uint)size;
}
