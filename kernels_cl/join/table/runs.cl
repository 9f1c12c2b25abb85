// Walks through one slice's keys, which lie in a short run in each tile (see partition.cl). A warp
// takes a run for each lane, and treats them as one list, so that no lane idles however short they
// are. A bitmap marks where in that list each run starts; counting bits finds the run behind a key.
//
//     for (uint turn = 0; turn < task.turns; ++turn) {
//       Walk walk = start_walk(task, turn, ...);
//       while (walk.taken < walk.size) present = next_batch(&walk, places);
//     }
#ifndef CLRT_JOIN_TABLE_RUNS_CL
#define CLRT_JOIN_TABLE_RUNS_CL

#include "clrt/join/table/table.cl"
#include "clrt/primitives/key.cl"

// A group's work: one slice's runs in a range of tiles. Groups come slice by slice.
typedef struct {
  uint slice;
  uint tiles;
  uint first_tile;
  uint end_tile;
  uint runs_in_turn;  // of one warp
  uint turns;
} Task;

Task task_of_group(uint tiles, uint tiles_in_task) {
  const uint tasks_in_slice = (tiles + tiles_in_task - 1) / tiles_in_task;
  Task task;
  task.tiles = tiles;
  task.slice = (uint)get_group_id(0) / tasks_in_slice;
  task.first_tile = (uint)get_group_id(0) % tasks_in_slice * tiles_in_task;
  task.end_tile = min(task.first_tile + tiles_in_task, tiles);
  task.turns = (tiles_in_task + GROUP_SIZE - 1) / GROUP_SIZE;
  task.runs_in_turn = (tiles_in_task + task.turns * WARPS - 1) / (task.turns * WARPS);
  return task;
}

// With the setting SLICE_BYTES, a task works on a copy of its slice, in an array of this size.
#define SLICE_VECTORS (SLICE_BYTES ? SLICE_BYTES / sizeof(uint4) : 1)

INLINE Table table_of_task(global const uint4* memory, local uint4* copy, Shape shape, Task task) {
  if (SLICE_BYTES) return slice_of_table(copy, shape, task.slice);
  return whole_table(memory, shape);
}

#define LIST_WORDS (WARP_SIZE == 1 ? 1 : LONGEST_RUN + BATCH)

// A kernel declares one for each warp, in local memory.
typedef struct {
  uint starts[LIST_WORDS];  // a word for each WARP_SIZE keys
  uint shifts[WARP_SIZE];   // from the list to the column, for each run that is not empty
} RunList;

#define NO_TILE (~0u)

typedef struct {
  local const RunList* list;
  uint size;
  uint taken;
  uint runs_begun;
  uint shift;      // of this lane's run
  uint run_start;  // of this lane's run, within its tile
  uint long_run;   // the tile of this lane's run, if that is too long for a list; or else NO_TILE
} Walk;

// Where the task's run in a tile starts, or with `later` 1 where it ends. `bounds` has been
// transposed to [slice][tile], so that a warp's reads coalesce.
uint bound_of(Task task, global const ushort* bounds, uint later, uint tile) {
  return bounds[(ulong)(task.slice + later) * task.tiles + tile];
}

// Every work-item of the group must make this call.
Walk start_walk(Task task, uint turn, global const ushort* bounds, local RunList lists[WARPS],
                local Scratch* scratch) {
  local RunList* list = &lists[warp()];
  const uint tile = task.first_tile + (turn * WARPS + warp()) * task.runs_in_turn + lane();
  const bool has_run = lane() < task.runs_in_turn && tile < task.end_tile;
  const uint bound = has_run ? bound_of(task, bounds, 0, tile) : 0;
  const uint keys = has_run ? bound_of(task, bounds, 1, tile) - bound : 0;
  const uint length = WARP_SIZE == 1 || keys <= LONGEST_RUN ? keys : 0;
  const uint start = warp_inclusive_count(length, scratch) - length;
  const uint shift = tile * TILE + bound - start;
  const uint rank = lanes_before(warp_ballot(length != 0, scratch));

  warp_barrier();  // the last walk is over
  for (uint word = lane(); word < LIST_WORDS; word += WARP_SIZE) list->starts[word] = 0;
  warp_barrier();
  if (length != 0) {
    list->shifts[rank] = shift;
    local_set_bit(list->starts + start / WARP_SIZE, start % WARP_SIZE);
  }
  warp_barrier();
  const Walk walk = {list,
                     warp_read(start + length, LAST_LANE, scratch),
                     0,
                     0,
                     shift,
                     bound,
                     length == keys ? NO_TILE : tile};
  return walk;
}

// Gives the places in the column of this lane's next keys, and returns a bit for each that exists.
uint next_batch(Walk* walk, uint places[BATCH]) {
  uint present = 0;
  UNROLL
  for (uint i = 0; i < BATCH; ++i) {
    uint shift = walk->shift;
    if (WARP_SIZE > 1) {
      const uint starts = walk->list->starts[walk->taken / WARP_SIZE];
      shift = walk->list->shifts[walk->runs_begun + popcount(starts << (31 - lane())) - 1];
      walk->runs_begun += popcount(starts);
    }
    places[i] = shift + walk->taken + lane();
    present |= (uint)(walk->taken + lane() < walk->size) << i;
    walk->taken += WARP_SIZE;
  }
  return present;
}

// A CPU has no other warp to run while it waits for a run, so it fetches one some turns ahead.
void prefetch_later_run(Task task, uint turn, global const ushort* bounds,
                        global const void* column, uint element_bytes) {
  const uint tile = task.first_tile + turn + 2;
  if (GROUP_SIZE > 1 || tile >= task.end_tile) return;
  const uint bound = bound_of(task, bounds, 0, tile);
  const uint bytes = (bound_of(task, bounds, 1, tile) - bound) * element_bytes;
  global const char* first =
      (global const char*)column + ((ulong)tile * TILE + bound) * element_bytes;
  for (uint byte = 0; byte < bytes + 63; byte += 64) prefetch_line(first + byte);
}

void load_keys(global const Key* sorted, const uint places[BATCH], uint present, Key keys[BATCH]) {
  UNROLL
  for (uint i = 0; i < BATCH; ++i)
    keys[i] = present >> i & 1 ? load_shared_key(sorted + places[i]) : 0;
}

// The rows from which the keys at these places came.
void load_rows(global const ushort* origins, const uint places[BATCH], uint present,
               uint rows[BATCH]) {
  UNROLL
  for (uint i = 0; i < BATCH; ++i) {
    rows[i] = places[i] / TILE * TILE + (present >> i & 1 ? load_shared_2(origins + places[i]) : 0);
  }
}

#endif
