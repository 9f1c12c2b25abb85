#include "clrt/join/table/insert_batch.cl"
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
  global uint* unseen_faults = &report[report_offset].unseen_faults;
  Task task = task_of_group(tiles, tiles_in_task);
  const bool wanted = group_read(unseen_faults, &scratch) == FAULTLESS;
  task.turns = wanted ? task.turns : 0;
  local uint4 copy[SLICE_VECTORS];
  const Table target = table_of_task(table, copy, shape, task);
  const uint vectors = SLICE_BYTES && wanted ? vectors_in_slice(shape) : 0;
  for (uint i = item(); i < vectors; i += GROUP_SIZE) copy[i] = NO_ROW;
  if (SLICE_BYTES) group_barrier();  // the copy is clear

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
      faults |= insert_batch(target, keys, rows, faults == 0 ? popcount(present) : 0,
                             column + column_offset);
    }
  }
  if (faults != 0) atomic_and(unseen_faults, ~faults);

  if (SLICE_BYTES) group_barrier();  // the copy is complete
  table += (ulong)task.slice * vectors;
  for (uint i = item(); i < vectors; i += GROUP_SIZE) table[i] = copy[i];
}
