#include "clrt/codegen/group.cl"
#include "clrt/primitives/key.cl"

// Each group writes the lowest and the highest of its chunk's keys, with `sign_bit` flipped so that
// signed keys order as unsigned ones.
GROUP_KERNEL void find_extremes(global const Key* restrict keys, ulong keys_offset, ulong keys_size,
                                uint chunk, ulong sign_bit, global ulong* extremes) {
  local Key lows[GROUP_SIZE];
  local Key highs[GROUP_SIZE];
  const ulong first = get_group_id(0) * chunk;
  const uint length = piece_length(first, keys_size, chunk);
  keys += keys_offset + first;

  Key low = ~(Key)0;
  Key high = 0;
#pragma unroll 8
  for (uint i = item(); i < length; i += GROUP_SIZE) {
    const Key key = keys[i] ^ (Key)sign_bit;
    low = min(low, key);
    high = max(high, key);
  }
  lows[item()] = low;
  highs[item()] = high;
  for (uint active = GROUP_SIZE / 2; active > 0; active /= 2) {
    group_barrier();  // the round before has written both halves
    if (item() < active) {
      lows[item()] = min(lows[item()], lows[item() + active]);
      highs[item()] = max(highs[item()], highs[item() + active]);
    }
  }
  if (item() == 0) {
    extremes[2 * get_group_id(0)] = lows[0];
    extremes[2 * get_group_id(0) + 1] = highs[0];
  }
}
