#include "clrt/join/table/insert_batch.cl"
#include "clrt/join/table/runs.cl"

INLINE uint insert_places(Table table, global const Key* sorted, global const ushort* origins,
                          const uint places[BATCH], uint present, global const Key* column) {
  Key keys[BATCH];
  uint rows[BATCH];
  load_keys(sorted, places, present, keys);
  load_rows(origins, places, present, rows);
  return insert_batch(table, keys, rows, popcount(present), column);
}

// Memory gives whole lines in order faster than the sectors that insertions would miss. So the
// groups fetch a table that stays in global memory, each a share, a little ahead of the work.
void prefetch_later_share(global const uint4* table, Shape shape) {
  const uint tasks_in_slice = (uint)get_num_groups(0) / shape.slices;
  const uint group = (uint)get_group_id(0) + LOOK_AHEAD;
  if (group >= get_num_groups(0)) return;
  const uint vectors = vectors_in_slice(shape);
  const uint share = vectors / tasks_in_slice + 1;
  const uint first = group % tasks_in_slice * share;
  const uint line = LINE_BYTES / sizeof *table;
  table += (ulong)(group / tasks_in_slice) * vectors;
  for (uint i = first + item() * line; i < min(first + share, vectors); i += GROUP_SIZE * line)
    prefetch_line(table + i);
}

// Inserts the keys in the runs. A group that has its slice in local memory builds all of it there;
// otherwise the table has been cleared. Once a key has failed, later groups do no work.
GROUP_KERNEL void build_slices(global const Key* restrict sorted,
                               global const ushort* restrict origins,
                               global const ushort* restrict bounds, uint tiles, uint tiles_in_task,
                               global const Key* column, ulong column_offset, global uint4* table,
                               Shape shape, global Report* report, ulong report_offset) {
  local Scratch scratch;
  local RunList lists[WARPS];
  local uint2 long_runs;  // the first and the last tile that has one
  global uint* unseen_faults = &report[report_offset].unseen_faults;
  if (get_global_id(0) == 0) start_report(report + report_offset, shape);
  if (CLRT_PTX && !SLICE_BYTES) prefetch_later_share(table, shape);
  Task task = task_of_group(tiles, tiles_in_task);
  const bool wanted = group_read(unseen_faults, &scratch) == FAULTLESS;
  task.turns = wanted ? task.turns : 0;
  local uint4 copy[SLICE_VECTORS];
  const Table target = table_of_task(table, copy, shape, task);
  const uint vectors = SLICE_BYTES && wanted ? vectors_in_slice(shape) : 0;
  for (uint i = item(); i < vectors; i += GROUP_SIZE) copy[i] = NO_ROW;
  if (item() == 0) long_runs = (uint2)(NO_TILE, 0);
  group_barrier();  // the copy is clear

  column += column_offset;
  uint places[BATCH];
  uint faults = 0;
  for (uint turn = 0; turn < task.turns; ++turn) {
    prefetch_later_run(task, turn, bounds, sorted, KEY_BYTES);
    prefetch_later_run(task, turn, bounds, origins, sizeof *origins);
    Walk walk = start_walk(task, turn, bounds, lists, &scratch);
    if (walk.long_run != NO_TILE) {
      atomic_min((local uint*)&long_runs, walk.long_run);
      atomic_max((local uint*)&long_runs + 1, walk.long_run);
    }
    while (walk.taken < walk.size) {
      const uint present = next_batch(&walk, places);
      faults |= insert_places(target, sorted, origins, places, faults == 0 ? present : 0, column);
    }
  }
  group_barrier();  // all long runs are known

  // Keys that come in order make long runs, in neighbouring tiles. Warps take batches of them in
  // turn.
  const uint batch_keys = BATCH * WARP_SIZE;
  uint batches = 0;
  for (uint tile = long_runs.x; tile <= long_runs.y; ++tile) {
    const uint begin = bound_of(task, bounds, 0, tile);
    const uint keys = bound_of(task, bounds, 1, tile) - begin;
    const uint length = keys > LONGEST_RUN ? keys : 0;
    for (uint first = (warp() - batches) % WARPS * batch_keys + lane();
         first < length && faults == 0; first += WARPS * batch_keys) {
      uint present = 0;
      UNROLL
      for (uint i = 0; i < BATCH; ++i) {
        places[i] = tile * TILE + begin + first + i * WARP_SIZE;
        present |= (uint)(first + i * WARP_SIZE < length) << i;
      }
      faults = insert_places(target, sorted, origins, places, present, column);
    }
    batches += (length + batch_keys - 1) / batch_keys;
  }

  if (SLICE_BYTES) group_barrier();  // the copy is complete
  table += (ulong)task.slice * vectors;
  for (uint i = item(); i < vectors; i += GROUP_SIZE) table[i] = copy[i];
  const uint links = CHAINED && wanted ? rows_word(as_chained(target)) : 0;
  for (uint i = item(); i < links; i += GROUP_SIZE) faults |= check_link(as_chained(target), i);
  if (faults != 0) atomic_and(unseen_faults, ~faults);
}
