// Brings equal keys together, with their rows ascending, in half of a radix sort's time. The
// keys are partitioned as for a hashed table. Each group counts its slice's keys into the bins that
// would be their buckets, and ranks each among the few in its bin. Hot keys defeat this, and set
// `failed`.
#include "clrt/join/table/runs.cl"

#define LARGEST_BIN 256

uint bin_of(Shape shape, Key key) { return search_in_slices(shape, key).home; }

GROUP_KERNEL void sort_slices(global const Key* restrict sorted, ulong size,
                              global const ushort* restrict origins,
                              global const ushort* restrict bounds, uint tiles, Shape shape,
                              global Key* restrict sorted_keys, global uint* restrict sorted_rows,
                              global uint* failed) {
  local Scratch scratch;
  local RunList lists[WARPS];
  local uint bins[MAX_BINS + 1];
  local Key slice_keys[CAPACITY];
  local uint slice_rows[CAPACITY];
  Task task = task_of_group(tiles, tiles);

  uint in_runs = 0;
  for (uint tile = item(); tile < tiles; tile += GROUP_SIZE)
    in_runs += bounds[shape.slices * tiles + tile];
  for (uint bin = item(); bin <= shape.slice_size; bin += GROUP_SIZE) bins[bin] = 0;
  const bool has_tails = group_sum(in_runs, &scratch) != size;
  task.turns = has_tails ? 0 : task.turns;

  uint places[BATCH];
  Key keys[BATCH];
  uint rows[BATCH];
  uint keys_before = 0;
  for (uint turn = 0; turn < task.turns; ++turn) {
    prefetch_later_run(task, turn, bounds, sorted, KEY_BYTES);
    Walk walk = start_walk(task, turn, bounds, lists, &scratch);
    keys_before += walk.run_start;
    while (walk.taken < walk.size) {
      const uint present = next_batch(&walk, places);
      load_keys(sorted, places, present, keys);
      UNROLL
      for (uint i = 0; i < BATCH; ++i) {
        if (present >> i & 1) local_increment(&bins[bin_of(shape, keys[i])]);
      }
    }
  }
  keys_before = (uint)group_sum(keys_before, &scratch);
  scan_local(bins, shape.slice_size + 1, &scratch);
  const bool fits = bins[shape.slice_size] <= CAPACITY;
  const uint count = fits ? bins[shape.slice_size] : 0;

  // This moves each bin's start on to its end.
  task.turns = fits ? task.turns : 0;
  for (uint turn = 0; turn < task.turns; ++turn) {
    prefetch_later_run(task, turn, bounds, origins, sizeof *origins);
    Walk walk = start_walk(task, turn, bounds, lists, &scratch);
    while (walk.taken < walk.size) {
      const uint present = next_batch(&walk, places);
      load_keys(sorted, places, present, keys);
      load_rows(origins, places, present, rows);
      UNROLL
      for (uint i = 0; i < BATCH; ++i) {
        if (!(present >> i & 1)) continue;
        const uint place = local_increment(&bins[bin_of(shape, keys[i])]);
        slice_keys[place] = keys[i];
        slice_rows[place] = rows[i];
      }
    }
  }
  group_barrier();  // the bins are full

  bool sorts = fits && !has_tails;
  for (uint i = item(); i < count && sorts; i += GROUP_SIZE) {
    const Key key = slice_keys[i];
    const uint row = slice_rows[i];
    const uint bin = bin_of(shape, key);
    const uint begin = bin != 0 ? bins[bin - 1] : 0;
    const uint end = min(bins[bin], begin + LARGEST_BIN);
    sorts = end == bins[bin];
    uint place = keys_before + begin;
    for (uint other = begin; other < end; ++other) {
      place += (slice_keys[other] < key) | ((slice_keys[other] == key) & (slice_rows[other] < row));
    }
    if (sorts) {
      sorted_keys[place] = key;
      sorted_rows[place] = row;
    }
  }
  if (!sorts) atomic_or(failed, 1);
}
