// Setting: SLICE_BYTES, which the table fits.
#include "clrt/join/table/build.cl"

// One group builds all of a small table, which saves the command that would clear it.
GROUP_KERNEL void build_small_table(global const Key* keys, ulong keys_offset, ulong keys_size,
                                    global uint4* table, Shape planned, global Report* report,
                                    ulong report_offset) {
  local Scratch scratch;
  local uint4 copy[SLICE_BYTES / sizeof(uint4)];
  keys += keys_offset;
  const Shape shape = decide(planned, keys, keys_size);
  for (uint i = item(); i < vectors_in_slice(shape); i += GROUP_SIZE) copy[i] = NO_ROW;
  group_barrier();
  const Piece all = {0, 0, (uint)keys_size};
  const uint faults = insert_piece(slice_of_table(copy, shape, 0), keys, 0, all, keys);

  // The two faults are counted in the halves of one sum, after which the table is complete.
  const ulong counts = group_sum(upsample(faults & OUT_OF_ROOM, faults & KEY_REPEATS), &scratch);
  const uint any_faults = (counts >> 32 ? OUT_OF_ROOM : 0) | ((uint)counts ? KEY_REPEATS : 0);
  for (uint i = item(); i < vectors_in_slice(shape); i += GROUP_SIZE) table[i] = copy[i];
  if (item() == 0) report[report_offset] = (Report){shape, ~any_faults, 0};
}
