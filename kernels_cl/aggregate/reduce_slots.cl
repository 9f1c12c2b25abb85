// Aggregates rows into a table of states, which their slots index. Settings: the OPERATION of
// words.cl, the cache's PLACES and IS_PRIVATE, and those of reduce_segments.cl, with its glue.
#include "clrt/aggregate/states.cl"
#include "clrt/columns/column.cl"

#define ITEMS (CLRT_PTX ? 8 : 1)  // the reads that a work-item has in flight

// Each group takes a chunk. `table` starts as zeros, and has the locks behind its slots.
GROUP_KERNEL void update_slots(VALIDITY(valid), global const uint* restrict slot_of_row, ulong size,
                               uint chunk, global ulong* table, uint slots INPUTS) {
  local ulong cache[PLACES];
  local uint tags[IS_PRIVATE ? 1 : PLACES];
  const States states = states_of(table, slots, (global uint*)(table + slots), cache, tags, PLACES,
                                  GROUP_SIZE, IS_PRIVATE);
  const Accumulator to = accumulator_of(OPERATION, 0, 0);
  const uint first = get_group_id(0) * chunk;
  const uint length = piece_length(first, size, chunk);
  clear_cache(states, 1);
  group_barrier();  // the cache is clear

  for (uint start = item(); start < length; start += ITEMS * GROUP_SIZE) {
    uint slot[ITEMS];
    State state[ITEMS];
    UNROLL
    for (uint i = 0; i < ITEMS; ++i) {
      const uint row = first + min(start + i * GROUP_SIZE, length - 1);
      slot[i] = slot_of_row[row];
      state[i] = state_of(THE_INPUTS, row);
    }
    UNROLL
    for (uint i = 0; i < ITEMS; ++i) {
      const uint place = start + i * GROUP_SIZE;
      if (place < length && IS_VALID(valid, first + place))
        accumulate(states, to, slot[i], place_of(states, slot[i], item()), state[i], 0);
    }
  }

  for (uint remaining = IS_PRIVATE * GROUP_SIZE / 2; remaining > 0; remaining /= 2) {
    group_barrier();  // the round before has written both halves
    fold_cache(states, to, remaining);
  }
  group_barrier();  // the cache is complete
  flush_cache(states, to);
}

// Null `listed` slots stand for 0, 1, 2, and so on.
GROUP_KERNEL void read_slots(global const ulong* restrict table, global const uint* restrict listed,
                             ulong size, uint chunk, global Result* restrict results INPUTS) {
  const ulong end = min((ulong)(get_group_id(0) + 1) * chunk, size);
  for (uint i = get_group_id(0) * chunk + item(); i < end; i += GROUP_SIZE) {
    results[i] = result_of(THE_INPUTS, (State)table[listed ? listed[i] : i]);
  }
}
