#include "clrt/join/find.cl"
#include "clrt/join/runs.cl"

// Writes each key's build row, or NO_ROW, at the key's place in `found`, and adds the hits to their
// tile's count. `found` may be `keys` itself, or null.
GROUP_KERNEL void look_up_runs(global const Key* keys, ulong keys_offset, ulong keys_size,
                               global const ushort* restrict bounds, uint slices,
                               global const uint* restrict table, Shape shape, global Key* found,
                               global uint* tile_hits) {
  local Scratch scratch;
  const Run run = run_of_warp(bounds, keys_size, slices);
  const uint first_row = run.tile * TILE;

  uint hits = 0;
  for (uint first = run.begin + lane(); first < run.end; first += STRIDE) {
    Key batch[BATCH];
    uint rows[BATCH];
    const uint present = load_batch(keys + keys_offset + first_row, first, run.end, batch);
    find_batch(table, shape, batch, present, rows);
    UNROLL
    for (uint i = 0; i < BATCH; ++i) {
      if (found && (present >> i & 1)) found[first_row + first + i * WARP_SIZE] = rows[i];
      hits += rows[i] != NO_ROW;
    }
  }
  hits = (uint)warp_inclusive_sum(hits, &scratch);
  if (lane() == LAST_LANE && hits != 0) atomic_add(&tile_hits[run.tile], hits);
}
