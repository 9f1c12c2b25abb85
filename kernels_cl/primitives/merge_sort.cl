// A stable merge sort of row numbers, in any order that the glue can test:
//
//   bool is_before(Inputs, uint one, uint other)
//
// Runs stay where they are, and each holds only its first `keep` rows, so that a top-k does ever
// less work as it goes. A work-item writes one stretch of a merged run. It finds where that starts
// in the two inputs by a binary search, along the merge path of Odeh and others (2012).
#include "clrt/codegen/group.cl"

#define SORTED_TILE 2048  // as in query/run/sort.cpp

typedef struct {
  global uint* in_global;
  local uint* in_local;
  bool is_local;
} Rows;

INLINE uint row_at(Rows rows, uint place) {
  return rows.is_local ? rows.in_local[place] : rows.in_global[place];
}

// Writes `count` places from `skipped` of the merge of the two runs of `width` at `start`.
INLINE void merge_stretch(Inputs in, Rows from, Rows to, uint size, uint keep, uint width,
                          uint start, uint skipped, uint count) {
  const uint second = start + piece_length(start, size, width);
  const uint first_length = min(second - start, keep);
  const uint second_length = min(piece_length(second, size, width), keep);
  const uint end = min(add_sat(skipped, count), min(first_length + second_length, keep));

  uint taken = sub_sat(skipped, second_length);  // from the first run
  for (uint most = skipped < end ? min(skipped, first_length) : 0; taken < most;) {
    const uint middle = taken + (most - taken) / 2;
    if (is_before(in, row_at(from, second + skipped - 1 - middle), row_at(from, start + middle))) {
      most = middle;
    } else {
      taken = middle + 1;
    }
  }
  for (uint place = skipped; place < end; ++place) {
    const bool has_first = taken < first_length;
    const bool has_second = place - taken < second_length;
    const uint one = has_first ? row_at(from, start + taken) : 0;
    const uint other = has_second ? row_at(from, second + place - taken) : 0;
    const bool takes_first = !has_second || (has_first && !is_before(in, other, one));
    taken += takes_first;
    if (to.is_local) {
      to.in_local[start + place] = takes_first ? one : other;
    } else {
      to.in_global[start + place] = takes_first ? one : other;
    }
  }
}

// Each group sorts one tile, in local memory.
GROUP_KERNEL void sort_tiles(uint size, uint keep, global uint* sorted INPUTS) {
  local uint copies[2 * SORTED_TILE];
  const uint first = get_group_id(0) * SORTED_TILE;
  const uint length = piece_length(first, size, SORTED_TILE);
  const uint share = 1u << (32 - clz((length - 1) / GROUP_SIZE));  // a power of two
  for (uint i = item(); i < length; i += GROUP_SIZE) copies[i] = first + i;

  uint side = 0;
  for (uint width = 1; width < length; width *= 2, side ^= SORTED_TILE) {
    group_barrier();  // the runs of this width are written
    const Rows from = {0, copies + side, true};
    const Rows to = {0, copies + (side ^ SORTED_TILE), true};
    const uint step = min(share, 2 * width);
    for (uint place = item() * share; place < min((item() + 1) * share, length); place += step) {
      merge_stretch(THE_INPUTS, from, to, length, keep, width, place & -(2 * width),
                    place & (2 * width - 1), step);
    }
  }
  group_barrier();  // the tile is one run
  for (uint i = item(); i < min(length, keep); i += GROUP_SIZE)
    sorted[first + i] = copies[side + i];
}

// Merges each two runs of `width`. `stretches` work-items take `share` places each of one result.
GROUP_KERNEL void merge_runs(uint size, uint keep, uint width, uint stretches, uint share,
                             global const uint* runs, global uint* merged INPUTS) {
  const ulong start = get_global_id(0) / stretches * 2 * width;
  const Rows from = {(global uint*)runs, 0, false};
  const Rows to = {merged, 0, false};
  if (start >= size) return;
  merge_stretch(THE_INPUTS, from, to, size, keep, width, (uint)start,
                (uint)(get_global_id(0) % stretches) * share, share);
}
