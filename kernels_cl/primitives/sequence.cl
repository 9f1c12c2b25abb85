#include "clrt/primitives/group.cl"

GROUP_KERNEL void write_sequence(global uint* numbers, ulong size, uint chunk) {
  const ulong first = get_group_id(0) * chunk;
  const uint length = piece_length(first, size, chunk);
  for (uint i = item(); i < length; i += GROUP_SIZE) numbers[first + i] = (uint)first + i;
}
