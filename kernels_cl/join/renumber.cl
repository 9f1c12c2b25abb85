#include "clrt/primitives/group.cl"

GROUP_KERNEL void add_to_rows(global uint* rows, ulong size, uint chunk, uint amount) {
  const ulong first = get_group_id(0) * chunk;
  const uint length = piece_length(first, size, chunk);
  for (uint i = item(); i < length; i += GROUP_SIZE) rows[first + i] += amount;
}
