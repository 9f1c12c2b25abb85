#include "clrt/join/table/insert.cl"
#include "clrt/join/table/runs.cl"

// Inserts the keys in the runs. A group that has its slice in local memory builds all of it there;
// otherwise the table has been cleared. Once a key has failed, later groups do no work.
GROUP_KERNEL void build_slices(global const Key* restrict sorted,
                               global const ushort* restrict origins,
                               global const ushort* restrict bounds, uint tiles, uint tiles_in_task,
                               global const Key* column, ulong column_offset, global uint4* table,
                               Shape shape, global Report* report, ulong report_offset) {
  local Scratch scratch;
  local RunList lists[WARPS];
  global uint* status = &report[report_offset].status;
  Task task = task_of_group(tiles, tiles_in_task);
  const bool wanted = group_read(status, &scratch) == SOUND;
  task.turns = wanted ? task.turns : 0;
#if SLICE_BYTES
  local uint4 reach[SLICE_BYTES / sizeof(uint4)];
  const uint vectors = wanted ? vectors_in_slice(shape) : 0;
  for (uint i = item(); i < vectors; i += GROUP_SIZE) reach[i] = NO_ROW;
  group_barrier();
#else
  global uint4* reach = table;
#endif

  uint faults = 0;
  for (uint turn = 0; turn < task.turns; ++turn) {
    prefetch_later_run(task, turn, bounds, sorted, KEY_BYTES);
    prefetch_later_run(task, turn, bounds, origins, sizeof *origins);
    Walk walk = start_walk(task, turn, bounds, lists, &scratch);
    while (walk.taken < walk.size) {
      uint places[BATCH];
      Key keys[BATCH];
      uint rows[BATCH];
      const uint present = next_batch(&walk, places);
      load_keys(sorted, places, present, keys);
      load_rows(origins, places, present, rows);
      faults |= insert_batch(reach, shape_in_reach(shape, task.slice), keys, rows,
                             faults == 0 ? popcount(present) : 0, column + column_offset);
    }
  }
  if (faults != 0) atomic_and(status, ~faults);

#if SLICE_BYTES
  group_barrier();  // the slice is complete
  table += (ulong)task.slice * vectors;
  for (uint i = item(); i < vectors; i += GROUP_SIZE) table[i] = reach[i];
#endif
}
