// Reductions and scans in two passes, in which each group owns one chunk. The first pass gives each
// chunk's total. No group waits for another, and floats are added in one fixed order.
#include "clrt/primitives/combine.cl"

// A work-item adds so many among themselves, and then to its total, so that floats do not drift.
#define BATCH (GROUP_SIZE == 1 ? 512 : 8)

GROUP_KERNEL void reduce_chunks(global const Element* values, ulong values_offset,
                                ulong values_size, uint chunk, global Total* chunk_totals) {
  local Scratch scratch;
  const ulong first = get_group_id(0) * chunk;
  const uint length = piece_length(first, values_size, chunk);
  SKIP(values, values_offset + first);

  Total total = identity();
  for (uint start = 0; start < length; start += GROUP_SIZE * BATCH) {
    Total batch = identity();
    UNROLL
    for (uint i = 0; i < BATCH; ++i) {
      const uint place = start + tile_place(i, BATCH);
      batch = combine(batch, place < length ? (Total)values[place] : identity());
    }
    total = combine(total, batch);
  }
  total = group_combine(total, &scratch);
  if (item() == 0) chunk_totals[get_group_id(0)] = total;
}

Total combine_chunks(global const Total* chunk_totals, uint count, local Scratch* scratch) {
  Total total = identity();
  for (uint i = item(); i < count; i += GROUP_SIZE) total = combine(total, chunk_totals[i]);
  return group_combine(total, scratch);
}

// For one group.
GROUP_KERNEL void reduce_totals(global const Total* chunk_totals, uint count, global Total* result,
                                ulong result_offset) {
  local Scratch scratch;
  const Total total = combine_chunks(chunk_totals, count, &scratch);
  if (item() == 0) result[result_offset] = total;
}

// If there is one result more than there are values, it gets their total.
GROUP_KERNEL void scan_chunks(global const Element* values, ulong values_offset, ulong values_size,
                              uint chunk, global const Total* chunk_totals, global Total* results,
                              ulong results_offset, ulong results_size) {
  local Scratch scratch;
  const ulong first = get_group_id(0) * chunk;
  const uint length = piece_length(first, values_size, chunk);
  values += values_offset + first;
  results += results_offset + first;

  Total carry = combine_chunks(chunk_totals, get_group_id(0), &scratch);
  for (uint start = 0; start < length; start += TILE) {
    ScannedTile tile;
    scan_tile(values + start, length - start, &tile, &scratch);
    write_tile(&tile, carry, results + start, length - start);
    carry = combine(carry, tile.total);
  }
  if (item() == 0 && first + length == values_size && results_size > values_size) {
    results[length] = carry;
  }
}
