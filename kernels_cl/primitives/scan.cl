// Prefix sums of 32-bit counts, in 64 bits. Each group owns one chunk: the first kernel sums the
// chunks, and the second scans each from the sum of those before it.
#include "clrt/codegen/group.cl"

#define ITEMS 4

GROUP_KERNEL void sum_chunks(global const uint* counts, ulong counts_offset, ulong counts_size,
                             uint chunk, global ulong* chunk_sums) {
  local Scratch scratch;
  const ulong first = get_group_id(0) * chunk;
  const uint length = piece_length(first, counts_size, chunk);
  counts += counts_offset + first;

  ulong sum = 0;
  for (uint i = item(); i < length; i += GROUP_SIZE) sum += counts[i];
  sum = group_sum(sum, &scratch);
  if (item() == 0) chunk_sums[get_group_id(0)] = sum;
}

// sums[i] is the sum of the counts before i, so `sums` has one element more than `counts`.
GROUP_KERNEL void scan_chunks(global const uint* counts, ulong counts_offset, ulong counts_size,
                              uint chunk, global const ulong* chunk_sums, global ulong* sums) {
  local Scratch scratch;
  const ulong first = get_group_id(0) * chunk;
  const uint length = piece_length(first, counts_size, chunk);
  counts += counts_offset + first;
  sums += first;

  ulong carry = 0;
  for (uint i = item(); i < get_group_id(0); i += GROUP_SIZE) carry += chunk_sums[i];
  carry = group_sum(carry, &scratch);

  for (uint tile = 0; tile < length; tile += GROUP_SIZE * ITEMS) {
    uint count[ITEMS];
    ulong sum = 0;
    UNROLL
    for (uint i = 0; i < ITEMS; ++i) {
      const uint place = tile + tile_place(i, ITEMS);
      count[i] = place < length ? counts[place] : 0;
      sum += count[i];
    }
    ulong total;
    sum = carry + sum_before_warp(sum, &total, &scratch);
    UNROLL
    for (uint i = 0; i < ITEMS; ++i) {
      const uint place = tile + tile_place(i, ITEMS);
      const ulong inclusive = warp_inclusive_sum(count[i], &scratch);
      if (place < length) sums[place] = sum + inclusive - count[i];
      sum += warp_read_wide(inclusive, LAST_LANE, &scratch);
    }
    carry += total;
  }
  if (item() == 0 && first + length == counts_size) sums[length] = carry;
}
