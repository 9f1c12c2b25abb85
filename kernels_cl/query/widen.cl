#include "clrt/codegen/group.cl"

// Extends integers of 4 or 8 `bytes` by their signs, to 1 or 2 `lanes` of 64 bits.
GROUP_KERNEL void widen(global const int* restrict narrow, uint bytes, uint rows, uint chunk,
                        uint lanes, global long* restrict wide, ulong wide_offset) {
  const uint end = min((uint)(get_group_id(0) + 1) * chunk, rows);
  wide += wide_offset;
  for (uint row = get_group_id(0) * chunk + item(); row < end; row += GROUP_SIZE) {
    const long value = bytes == 4 ? narrow[row] : ((global const long*)narrow)[row];
    wide[row * lanes] = value;
    if (lanes == 2) wide[row * 2 + 1] = value >> 63;
  }
}
