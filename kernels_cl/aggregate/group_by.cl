// The parts of a group-by that read no values.
#include "clrt/aggregate/segments.cl"

// A group's share of `size` elements, where it has SHARE for each work-item.
ulong first_element(void) { return get_group_id(0) * SHARE * GROUP_SIZE + item(); }
ulong end_element(ulong size) {
  return min((ulong)(get_group_id(0) + 1) * SHARE * GROUP_SIZE, size);
}

// Also writes the first row of each tile, less its `shift` lowest bits, if there is room for those.
GROUP_KERNEL void mark_ends(global const uint* restrict offsets, ulong offsets_offset,
                            ulong offsets_size, global const uint* restrict rows, ulong rows_offset,
                            ulong rows_size, ulong words, uint shift, global Marks* restrict marks,
                            global uint* restrict tile_rows) {
  global const uint* ends = offsets + offsets_offset + 1;
  const uint segments = (uint)offsets_size - 1;
  for (ulong word = first_element(); word < end_element(words); word += GROUP_SIZE) {
    const ulong first = 32 * word;
    uint segment = 0;  // becomes the number of those that end before `first`
    for (uint step = 1u << (31 - clz(segments)); step > 0; step /= 2) {
      if (step <= segments - segment && ends[segment + step - 1] <= first) segment += step;
    }
    Marks found = {segment, 0};
    for (; segment < segments && ends[segment] <= first + 32; ++segment) {
      found.ends |= 1u << (ends[segment] - 1) % 32;
    }
    marks[word] = found;
    if (tile_rows && first % TILE == 0) {
      tile_rows[first / TILE] = rows[rows_offset + min(first, rows_size - 1)] >> shift;
    }
  }
}

GROUP_KERNEL void number_rows(global const uint* restrict rows, ulong rows_offset, ulong rows_size,
                              global const Marks* restrict marks, global const uint* restrict order,
                              global uint* restrict ids) {
  const uint first = scheduled_tile(order) * TILE;
  const uint length = piece_length(first, rows_size, TILE);
#pragma unroll 8
  for (uint i = lane(); i < length; i += WARP_SIZE) {
    const uint place = first + i;
    ids[rows[rows_offset + place]] = segment_at(marks[place / 32], place);
  }
}

GROUP_KERNEL void measure_segments(global const uint* restrict offsets, ulong offsets_offset,
                                   ulong offsets_size, global uint* restrict sizes) {
  offsets += offsets_offset;
  for (ulong i = first_element(); i < end_element(offsets_size - 1); i += GROUP_SIZE) {
    sizes[i] = offsets[i + 1] - offsets[i];
  }
}

GROUP_KERNEL void find_slots(global const uint* restrict codes, ulong codes_offset,
                             uint words_in_code, uint lowest, ulong size,
                             global uint* restrict slots) {
  for (ulong row = first_element(); row < end_element(size); row += GROUP_SIZE) {
    slots[row] = codes[codes_offset + row * words_in_code] - lowest;
  }
}

GROUP_KERNEL void number_slots(global const uint* restrict taken, ulong size,
                               global uint* restrict numbers) {
  for (ulong i = first_element(); i < end_element(size); i += GROUP_SIZE)
    numbers[taken[i]] = (uint)i;
}

// A validity bit for each count, set unless that is 0.
GROUP_KERNEL void mark_counted(global const uint* restrict counts, ulong size,
                               global uchar* restrict bits) {
  for (ulong byte = first_element(); byte < end_element((size + 7) / 8); byte += GROUP_SIZE) {
    uint set = 0;
    for (uint i = 0; i < 8; ++i) set |= (uint)(8 * byte + i < size && counts[8 * byte + i]) << i;
    bits[byte] = (uchar)set;
  }
}
