// Aggregates each segment. The work is shared out by place, so skew costs nothing, and there are no
// atomics, so floats are added in the same order on every run.
//
// The first kernel finishes every segment that ends in a tile, except the first, which may have
// begun earlier. It leaves that one's part in `heads`, and what follows the tile's last end in
// `tails`. The second kernel joins each head to the tails before it.
//
// Settings: Result, and State, which is uint or ulong. 0 is the state of no rows. Glue:
//
//   State state_of(Inputs, uint row)
//   State combine(State, State)
//   Result result_of(Inputs, State)
#include "clrt/aggregate/segments.cl"
#include "clrt/columns/column.cl"

#define ITEMS 8  // the reads that a lane has in flight

// The portable twins of the warp functions have barriers, and many of those are slow to compile.
#if CLRT_PTX
#define UNROLL_WARP_STEPS UNROLL
#else
#define UNROLL_WARP_STEPS _Pragma("unroll 1")
#endif

State read_lane(State state, uint source, local Scratch* scratch) {
  return sizeof(State) == 4 ? warp_read((uint)state, source, scratch)
                            : (State)warp_read_wide(state, source, scratch);
}

// Combines this lane's state with those of so many `lanes` before it.
State scan_lanes(State state, uint lanes, local Scratch* scratch) {
  UNROLL_WARP_STEPS
  for (uint distance = 1; distance < WARP_SIZE; distance *= 2) {
    const State earlier = read_lane(state, (lane() - distance) % WARP_SIZE, scratch);
    state = lanes >= distance ? combine(earlier, state) : state;
  }
  return state;
}

GROUP_KERNEL void reduce_tiles(VALIDITY(valid), global const uint* restrict rows, ulong rows_offset,
                               ulong rows_size, global const Marks* restrict marks,
                               global const uint* restrict order, global State* restrict heads,
                               global State* restrict tails,
                               global Result* restrict results INPUTS) {
  local Scratch scratch;
  rows += rows_offset;
  const uint tile = scheduled_tile(order);
  const uint head = marks[tile * (TILE / 32)].segment;

  State carry = 0;
  for (uint done = 0; done < TILE; done += ITEMS * WARP_SIZE) {
    const uint first = tile * TILE + done + lane();
    // Past the end, the last row stands in. No segment ends there, so it is never counted again.
    uint row[ITEMS];
    State states[ITEMS];
    UNROLL
    for (uint i = 0; i < ITEMS; ++i) row[i] = rows[min(first + i * WARP_SIZE, (uint)rows_size - 1)];
    UNROLL
    for (uint i = 0; i < ITEMS; ++i) states[i] = state_of(THE_INPUTS, row[i]);
    if (valid) {
      UNROLL
      for (uint i = 0; i < ITEMS; ++i) states[i] = IS_VALID(valid, row[i]) ? states[i] : 0;
    }

    UNROLL_WARP_STEPS
    for (uint i = 0; i < ITEMS; ++i) {
      const uint place = first + i * WARP_SIZE;
      const Marks near = marks[place / 32];
      const uint since_end = place % 32 - (32 - clz(ends_before(near, place)));
      const State state = scan_lanes(lane() == 0 ? combine(carry, states[i]) : states[i],
                                     min(since_end, lane()), &scratch);
      const bool ends = near.ends >> place % 32 & 1;
      const uint segment = segment_at(near, place);
      if (ends && segment == head) heads[tile] = state;
      if (ends && segment != head) results[segment] = result_of(THE_INPUTS, state);
      carry = read_lane(ends ? 0 : state, LAST_LANE, &scratch);
    }
  }
  if (lane() == 0) tails[tile] = carry;
}

GROUP_KERNEL void join_tiles(global const uint* restrict offsets, ulong offsets_offset,
                             ulong offsets_size, global const Marks* restrict marks,
                             global const State* restrict heads, global const State* restrict tails,
                             global Result* restrict results INPUTS) {
  local Scratch scratch;
  offsets += offsets_offset;
  const uint tile = warp_number();
  const uint head = marks[tile * (TILE / 32)].segment;
  const bool ends = head < offsets_size - 1 && (offsets[head + 1] - 1) / TILE == tile;
  const uint first_tile = ends ? offsets[head] / TILE : tile;

  State state = 0;
#pragma unroll 16
  for (uint earlier = first_tile + lane(); earlier < tile; earlier += WARP_SIZE) {
    state = combine(state, tails[earlier]);
  }
  state = scan_lanes(state, lane(), &scratch);
  if (ends && lane() == LAST_LANE) {
    results[head] = result_of(THE_INPUTS, combine(state, heads[tile]));
  }
}
