#include "clrt/join/probe/find_batch.cl"
#include "clrt/join/table/runs.cl"

// Writes the row of each key in a run, or NO_ROW, at the key's place in `found`, which may be
// `sorted` itself.
GROUP_KERNEL void look_up_slices(global const Key* sorted, global const ushort* restrict bounds,
                                 uint tiles, uint tiles_in_task, global const uint4* restrict table,
                                 Shape shape, global uint* found) {
  local Scratch scratch;
  local RunList lists[WARPS];
  const Task task = task_of_group(tiles, tiles_in_task);
  local uint4 copy[SLICE_VECTORS];
  const Table source = table_of_task(table, copy, shape, task);
  const uint vectors = SLICE_BYTES ? vectors_in_slice(shape) : 0;
#pragma unroll 8
  for (uint i = item(); i < vectors; i += GROUP_SIZE)
    copy[i] = table[(ulong)task.slice * vectors + i];
  if (SLICE_BYTES) group_barrier();  // the copy is complete

  for (uint turn = 0; turn < task.turns; ++turn) {
    prefetch_later_run(task, turn, bounds, sorted, KEY_BYTES);
    Walk walk = start_walk(task, turn, bounds, lists, &scratch);
    while (walk.taken < walk.size) {
      uint places[BATCH];
      Key keys[BATCH];
      uint rows[BATCH];
      const uint present = next_batch(&walk, places);
      load_keys(sorted, places, present, keys);
      find_batch(source, keys, present, rows);
      UNROLL
      for (uint i = 0; i < BATCH; ++i) {
        if (present >> i & 1) found[places[i]] = rows[i];
      }
    }
  }
}
