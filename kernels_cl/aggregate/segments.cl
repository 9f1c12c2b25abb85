// KeyGroups lists the rows group by group, so each group is a segment of that list. The list is cut
// into tiles of TILE places, one for each warp, whatever the sizes of the groups.
#ifndef CLRT_AGGREGATE_SEGMENTS_CL
#define CLRT_AGGREGATE_SEGMENTS_CL

#include "clrt/codegen/group.cl"

// Describes 32 places. There are marks for whole tiles; past the list's end, no segment ends.
typedef struct __attribute__((aligned(8))) {
  uint segment;  // of the first place
  uint ends;     // a bit for each place that is the last of its segment
} Marks;

uint ends_before(Marks marks, uint place) { return marks.ends & ((1u << place % 32) - 1); }
uint segment_at(Marks marks, uint place) {
  return marks.segment + popcount(ends_before(marks, place));
}

uint warp_number(void) { return (uint)get_group_id(0) * WARPS + warp(); }

// The tile that this warp takes. `order` may be null.
uint scheduled_tile(global const uint* order) {
  return order ? order[warp_number()] : warp_number();
}

#endif
